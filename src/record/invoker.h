/* The user behind sudo, who runs the command and owns the trace. Without sudo, that is whoever we are. */
#pragma once

#include <gio/gio.h>

/* Hands a file that we made to that user. A file system without owners is no fault. */
void ts_invoker_give(int fd);

/* Starts a command on our standard streams. */
GSubprocess *ts_invoker_spawn(const char *const *command, GError **error);
