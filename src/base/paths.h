/* Where our own programs and data are, in the build folder or an installation. */
#pragma once

#include <glib.h>

/* A helper program or folder beside the library, such as "timeslice-reader". Free with g_free(). */
char *ts_private_path(const char *name);

/* A shipped file such as "example": the build folder's copy if there is one. Free with g_free(). */
char *ts_data_path(const char *name);

/* The manual's first page, likewise. */
char *ts_manual_path(void);

/* Our folder in the user's cache, made private to the user if it is new. Free with g_free(). */
char *ts_cache_folder(void);

/* Takes the user's language and binds our translations. Numbers keep the C locale. */
void ts_init_locale(void);
