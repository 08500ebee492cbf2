/* How a streaming recorder is started: through ssh on a host, or through pkexec if the host is NULL. */
#pragma once

#include <gio/gio.h>

/* Refuses what ssh could take for an option, or pass to a shell through a ProxyCommand. */
gboolean ts_launch_check_host(const char *host, GError **error);

/* Its input and output are pipes. Without a terminal, its standard error is one too. */
GSubprocess *ts_launch_recorder(const char *host, gboolean has_terminal, GError **error);

/* Says why no recorder answered, and what would help. `status` is the exit status, or -1 if there is none. */
void ts_launch_explain(const char *host, gboolean has_terminal, int status, GError **error);
