/* Which files the path of a trace stands for. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

#define TS_CTF_METADATA "metadata"

/* Whether it has a file of that name. */
gboolean ts_is_ctf_folder(const char *folder);

/* The folder of a file that lies in a CTF trace, which is read as a whole; else `path`. Free with g_free(). */
char *ts_input_root(const char *path);

/* Whether `file` is the one at `path` ("-" is standard input), or belongs to a CTF trace there or below. */
gboolean ts_input_holds(const char *path, const struct stat *file);
