/* The traces opened last, kept in the settings. */
#pragma once

#include <glib.h>

#define TS_RECENT_KEY "recent-traces"

/* Absolute paths, newest first. Free with g_strfreev(). */
char **ts_recent_list(void);
void ts_recent_add(const char *path);
void ts_recent_remove(const char *path);
