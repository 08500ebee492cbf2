/* The traces and views that were opened or saved last, kept in the settings. */
#pragma once

#include <glib.h>

#define TS_RECENT_KEY "recent-traces"

/* Absolute paths, newest first. Free with g_strfreev(). */
char **ts_recent_list(void);

/* The end of `path` that tells it from the others in `paths`, such as "monday/trace.dat". It lies in `path`. */
const char *ts_recent_name(const char *path, const char *const *paths);

void ts_recent_add(const char *path);
void ts_recent_remove(const char *path);
