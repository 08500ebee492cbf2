#include "loader/decoding.h"

#include "base/error.h"
#include "base/text-forms.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

enum {
    POLL_MS = 20,
    STOP_GRACE_MS = 1000,
};

static void take_lines(const TsDecoding *decoding, GString *pending, GString *cause)
{
    for (char *end; (end = strchr(pending->str, '\n')); g_string_erase(pending, 0, end + 1 - pending->str)) {
        *end = '\0';
        if (g_str_has_prefix(pending->str, "progress "))
            ts_gauge_report(decoding->gauge, g_ascii_strtod(pending->str + strlen("progress "), NULL) / 1000);
        else if (g_str_has_prefix(pending->str, "error "))
            g_string_assign(cause, pending->str + strlen("error "));
    }
}

/* Whether the helper closed its output, rather than falling silent or being cancelled. Silence is counted in
 * polls and not by the clock, so that time spent suspended does not count. */
static gboolean follow(const TsDecoding *decoding, int output, guint patience_ms, GString *cause,
                       GCancellable *cancellable)
{
    g_autoptr(GString) pending = g_string_new(NULL);
    for (guint silent_ms = 0; silent_ms < patience_ms && !g_cancellable_is_cancelled(cancellable);) {
        char bytes[4096];
        if (poll(&(struct pollfd){output, POLLIN}, 1, POLL_MS) <= 0) {
            silent_ms += POLL_MS;
            continue;
        }
        const gssize size = read(output, bytes, sizeof bytes);
        if (size == 0)
            return TRUE;
        g_string_append_len(pending, bytes, MAX(size, 0));
        take_lines(decoding, pending, cause);
        silent_ms = 0;
    }
    return FALSE;
}

static GSubprocess *start_helper(const TsDecoding *decoding, GError **error)
{
    /* The trace may be standard input, or a descriptor that the shell opened. */
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_INHERIT | G_SUBPROCESS_FLAGS_INHERIT_FDS |
                                  G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_setenv(launcher, TS_TEXT_FORMS_VARIABLE, ts_declared_text_forms(), TRUE);
    /* The store keeps its number. A fixed one might be the trace's, or be that of the pipe which GLib makes for
     * the output and closes in the helper. */
    const int store_fd = fcntl(decoding->store_fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (store_fd < 0) {
        ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *store = g_strdup_printf("%d", store_fd);
    g_subprocess_launcher_take_fd(launcher, store_fd, store_fd);
    return g_subprocess_launcher_spawn(launcher, error, decoding->helper, decoding->path, decoding->scratch,
                                       store, NULL);
}

static gboolean could_not_write(GSubprocess *helper)
{
    return g_subprocess_get_if_exited(helper) && g_subprocess_get_exit_status(helper) == EX_CANTCREAT;
}

gboolean ts_decode(const TsDecoding *decoding, GCancellable *cancellable, GError **error)
{
    g_autoptr(GSubprocess) helper = start_helper(decoding, error);
    if (!helper)
        return FALSE;
    const int output = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(helper)));
    g_autoptr(GString) cause = g_string_new(NULL);
    const gboolean has_ended = follow(decoding, output, decoding->stall_ms, cause, cancellable);
    if (!has_ended) {
        g_subprocess_send_signal(helper, SIGTERM);
        follow(decoding, output, STOP_GRACE_MS, cause, NULL);
        g_subprocess_force_exit(helper);
    }
    g_subprocess_wait(helper, NULL, NULL);

    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return FALSE;
    if (!has_ended)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("decoding made no progress for %u seconds; it is probably damaged"),
                       decoding->stall_ms / 1000);
    if (g_subprocess_get_successful(helper))
        return TRUE;
    if (cause->len > 0)
        return ts_fail(error, could_not_write(helper) ? TS_ERROR_OUTPUT : TS_ERROR_INPUT, "%s", cause->str);
    /* The end of a mapped file has gone. */
    if (g_subprocess_get_if_signaled(helper) && g_subprocess_get_term_sig(helper) == SIGBUS)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("it was cut short while it was being read, or its disk failed"));
    if (g_subprocess_get_if_signaled(helper))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("the decoder died (%s); the trace is damaged, or memory ran out"),
                       g_strsignal(g_subprocess_get_term_sig(helper)));
    return ts_fail(error, TS_ERROR_INPUT, _("the decoder ended with status %d"),
                   g_subprocess_get_exit_status(helper));
}
