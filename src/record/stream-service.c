#include "record/stream-service.h"

#include "base/error.h"
#include "record/frames.h"
#include "record/recording.h"
#include "record/request-frame.h"
#include "record/stream-destination.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/sysinfo.h>
#include <unistd.h>

typedef struct {
    int input;
    int output;
} Pipes;

/* Moves the pipes out of the command's reach. It then reads nothing, and prints to standard error. */
static gboolean take_pipes(Pipes *pipes)
{
    pipes->input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    pipes->output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    return pipes->input >= 0 && pipes->output >= 0 && dup2(nothing, STDIN_FILENO) >= 0 &&
           dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

/* A descriptor that becomes readable when the input closes or the output breaks; or -1. */
static int watch_pipes(const Pipes *pipes)
{
    const int watch = epoll_create1(EPOLL_CLOEXEC);
    const gboolean is_set =
        epoll_ctl(watch, EPOLL_CTL_ADD, pipes->input, &(struct epoll_event){EPOLLIN}) == 0 &&
        epoll_ctl(watch, EPOLL_CTL_ADD, pipes->output, &(struct epoll_event){EPOLLERR}) == 0;
    return is_set ? watch : -1;
}

/* The polkit action allows recording, and not using up the machine's memory or reading the verifier's log. */
static gboolean check_for_pkexec(const TsRecordRequest *request, GError **error)
{
    const guint64 asked = (guint64)request->ring_bytes * get_nprocs_conf() + request->memory_bytes;
    if (asked > (guint64)get_phys_pages() * getpagesize() / 2)
        return ts_fail(error, TS_ERROR_USAGE,
                       _("Under pkexec, the buffers may take at most half of the machine’s memory."));
    return !request->verbose || ts_fail(error, TS_ERROR_USAGE, _("Under pkexec, --verbose is not allowed."));
}

static gboolean serve(const Pipes *pipes, TsRecordDestination *destination, GError **error)
{
    g_autoptr(GInputStream) input = g_unix_input_stream_new(pipes->input, FALSE);
    g_autoptr(TsRecordRequest) request = ts_request_frame_read(input, error);
    if (!request)
        return *error == NULL;
    if (ts_invoker_used_pkexec() && !check_for_pkexec(request, error))
        return FALSE;
    const int stop_fd = watch_pipes(pipes);
    if (stop_fd < 0)
        return ts_fail(error, TS_ERROR_USAGE, _("--stream needs pipes for its input and output."));
    if (!request->verbose)
        libbpf_set_print(NULL);
    return ts_record(request, destination, stop_fd, error);
}

int ts_serve_stream(void)
{
    signal(SIGPIPE, SIG_IGN);
    Pipes pipes;
    if (!take_pipes(&pipes)) {
        ts_print_error(g_strerror(errno));
        return EXIT_FAILURE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsRecordDestination) destination = ts_stream_destination_new(pipes.output);
    const gboolean has_rights = ts_record_check_privileges(&error);
    if (has_rights && serve(&pipes, destination, &error))
        return EXIT_SUCCESS;
    ts_stream_destination_fail(destination, error->message);
    return has_rights ? EXIT_FAILURE : TS_EXIT_LACKS_RIGHTS;
}
