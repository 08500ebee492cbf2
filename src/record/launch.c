#include "record/launch.h"

#include "base/error.h"
#include "base/paths.h"
#include "record/frames.h"

#include <glib/gi18n-lib.h>
#include <signal.h>
#include <unistd.h>

#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+@:/%[]"

#define EXIT_UNKNOWN_OPTION 2
#define EXIT_NOT_FOUND 127
#define EXIT_OF_SSH 255
#define EXIT_PKEXEC_DISMISSED 126
#define EXIT_PKEXEC_REFUSED 127

/* All that a shell on the host ever sees. It is one line in single quotes, without "!" or "\", so that every
 * login shell hands it to sh unchanged. A recorder with no request only tells whether it has the rights. */
/* clang-format off */
static const char remote_command[] =
    "exec sh -c '"
    "PATH=$PATH:/usr/local/bin:$HOME/.local/bin; "
    "if found=$(command -v timeslice-record); then set -- \"$found\" " TS_STREAM_OPTION "; "
    "elif found=$(command -v timeslice); then set -- \"$found\" record " TS_STREAM_OPTION "; "
    "else exit " G_STRINGIFY(EXIT_NOT_FOUND) "; fi; "
    "\"$@\" </dev/null >/dev/null && exec \"$@\"; "
    "status=$?; [ $status = " G_STRINGIFY(TS_EXIT_LACKS_RIGHTS) " ] || exit $status; "
    "for as in sudo doas; do $as -n \"$@\" </dev/null >/dev/null 2>&1 && exec $as -n \"$@\"; done; "
    "exit $status'";
/* clang-format on */

gboolean ts_launch_check_host(const char *host, GError **error)
{
    if (*host && *host != '-' && !host[strspn(host, HOST_CHARACTERS)] && !strstr(host, "@-") &&
        !strstr(host, "/-") && !strstr(host, "[-"))
        return TRUE;
    return ts_fail(error, TS_ERROR_USAGE,
                   _("“%s” is no host. Give a name from your ssh configuration, user@host, or "
                     "ssh://user@host:port."),
                   host);
}

/* These two run between fork and exec. */

/* Ctrl+C reaches ssh too, which must live to fetch the rest. It stays in our process group, where it can ask
 * for a password. Over a shared connection it would catch a signal that is only ignored. */
static void shield_from_interrupt(gpointer data)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    signal(SIGINT, SIG_IGN);
}

/* Nobody would see a question in the terminal that started the window. */
static void leave_terminal(gpointer data)
{
    setsid();
}

static GSubprocess *spawn(const char *const *argv, gboolean has_terminal, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                  (has_terminal ? G_SUBPROCESS_FLAGS_NONE : G_SUBPROCESS_FLAGS_STDERR_PIPE));
    g_subprocess_launcher_set_child_setup(launcher, has_terminal ? shield_from_interrupt : leave_terminal, NULL,
                                          NULL);
    g_autoptr(GError) cause = NULL;
    GSubprocess *process = g_subprocess_launcher_spawnv(launcher, argv, &cause);
    if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
        ts_fail(error, TS_ERROR_INPUT, _("This needs the program “%s”, which is not installed."), argv[0]);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return process;
}

GSubprocess *ts_launch_recorder(const char *host, gboolean has_terminal, GError **error)
{
    if (host) {
        const char *const ssh[] = {"ssh", "-T", "-oRemoteCommand=none", "-oServerAliveInterval=15",
                                   "--",  host, remote_command,         NULL};
        return ts_launch_check_host(host, error) ? spawn(ssh, has_terminal, error) : NULL;
    }
    g_autofree char *recorder = ts_private_path("timeslice-record");
    if (!g_file_test(recorder, G_FILE_TEST_EXISTS)) {
        ts_fail(error, TS_ERROR_INPUT, _("This build has no recorder, which needs clang and libbpf"));
        return NULL;
    }
    return spawn((const char *[]){"pkexec", "--disable-internal-agent", recorder, TS_STREAM_OPTION, NULL},
                 has_terminal, error);
}

static void explain_pkexec(int status, GError **error)
{
    if (status == EXIT_PKEXEC_DISMISSED)
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Stopped before the recording began."));
    else if (status == EXIT_PKEXEC_REFUSED)
        ts_fail(
            error, TS_ERROR_INPUT,
            _("Recording this machine needs an administrator’s permission, which was not given. If you were "
              "not asked, your desktop has no polkit agent: use “sudo timeslice record” instead."));
    else
        ts_fail(error, TS_ERROR_INPUT, _("The recorder did not start."));
}

static void explain_ssh(const char *host, gboolean has_terminal, int status, GError **error)
{
    if (status == EXIT_OF_SSH && has_terminal)
        ts_fail(error, TS_ERROR_INPUT, _("ssh could not log in to %s."), host);
    else if (status == EXIT_OF_SSH)
        ts_fail(error, TS_ERROR_INPUT,
                _("ssh could not log in to %s. Check in a terminal that “ssh %s” logs in without a question."),
                host, host);
    else if (status == EXIT_UNKNOWN_OPTION)
        ts_fail(error, TS_ERROR_INPUT, _("The recorder on %s is too old. Install this version there."), host);
    else if (status == TS_EXIT_LACKS_RIGHTS)
        ts_fail(error, TS_ERROR_INPUT,
                _("The recorder lacks the rights on %s. Log in as root, or let sudo or doas run it there "
                  "without a password, as with “USER ALL=(root) NOPASSWD: /usr/local/bin/timeslice-record "
                  "--stream” in sudoers."),
                host);
    else if (status <= 0)
        ts_fail(error, TS_ERROR_INPUT, _("ssh ended before a recorder on %s had answered."), host);
    else
        ts_fail(error, TS_ERROR_INPUT,
                _("%s has no recorder that starts. Install Timeslice there, or build only the recorder with "
                  "“meson setup build -Dviewer=false” and copy timeslice-record to /usr/local/bin."),
                host);
}

void ts_launch_explain(const char *host, gboolean has_terminal, int status, GError **error)
{
    if (host)
        explain_ssh(host, has_terminal, status, error);
    else
        explain_pkexec(status, error);
}
