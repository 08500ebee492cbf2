/* Finds the traces of any format in a folder and below it. */
#pragma once

#include <glib.h>

#define TS_MAX_SEARCHED_FOLDERS 20000
#define TS_MAX_SEARCHED_FILES 100000

typedef enum {
    TS_SEARCH_FOLDER,
    TS_SEARCH_UNPACKED, /* an archive's files, of which the hidden ones count too */
} TsSearchKind;

typedef struct {
    char *path;             /* the file, or the lowest folder that holds all of a CTF recording */
    GPtrArray *ctf_folders; /* NULL for a file */
} TsFoundTrace;

typedef struct {
    char *top;
    GPtrArray *traces;     /* TsFoundTrace, by path */
    gboolean is_doubtful;  /* no sure trace was found, and these only may be traces */
    GPtrArray *foreign;    /* paths of traces that are refused by name */
    GPtrArray *unreadable; /* paths that the user may not read */
    gboolean is_cut_off;   /* at one of the limits above */
} TsSearch;

TsSearch *ts_search_new(const char *top, TsSearchKind kind);
void ts_search_free(TsSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSearch, ts_search_free)

/* A path that the search has found, as seen from its top. Borrowed from `path`. */
const char *ts_search_relative(const TsSearch *search, const char *path);
