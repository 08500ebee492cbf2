/* The user behind sudo, doas or pkexec, who runs the command and owns the trace. Without those, that is whoever
 * we are. */
#pragma once

#include <gio/gio.h>

/* Where a command runs that has no terminal. */
typedef struct {
    char *folder;      /* or NULL for ours */
    GStrv environment; /* or NULL for ours */
} TsSurroundings;

void ts_surroundings_free(TsSurroundings *surroundings);

gboolean ts_invoker_used_pkexec(void);

/* Hands a file that we made to that user. A file system without owners is no fault. */
void ts_invoker_give(int fd);

/* Starts a command on our standard streams. With `surroundings` it gets no other descriptor, and a session of
 * its own. */
GSubprocess *ts_invoker_spawn(const char *const *command, const TsSurroundings *surroundings, GError **error);

/* Sends SIGTERM to a command that still runs, and to its process group if it leads one. */
void ts_invoker_end(GSubprocess *command);
