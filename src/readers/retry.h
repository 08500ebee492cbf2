/* A library may end the process over a damaged trace. The helper then starts again, once, and the reader takes
 * a slower way that survives the damage. Sound traces pay nothing for it. */
#pragma once

#include <glib.h>

/* The last argument of a helper that has started again. */
#define TS_RETRY_ARGUMENT "again"

/* Allows a second start with the helper's own arguments, unless this is the second. Borrows `argv`. */
void ts_retry_init(int argc, char **argv);

/* The second start is to read `copy`, because the input can be read only once. */
void ts_retry_set_input(const char *copy);

/* A crash between these two leads to the second start. */
void ts_retry_arm(void);
void ts_retry_disarm(void);

gboolean ts_is_retrying(void);

/* Whether `func` returns TRUE, and neither crashes nor runs out of memory, in a process of its own. */
gboolean ts_survives(gboolean (*func)(gconstpointer data), gconstpointer data);
