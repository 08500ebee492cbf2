#include "record/recording.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/units.h"
#include "record/capture.h"
#include "record/hooks.h"
#include "record/invoker.h"
#include "record/keeping.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#define MIB (1024U * 1024)
#define DEFAULT_RING_BYTES (8 * MIB)
#define DEFAULT_BYTES_OF_ALL_RINGS (256 * MIB)

/* A record is timed before it is in its ring, so a packet must not end at the very moment of reading. */
#define UNDER_WAY_NS (TS_NS_PER_SECOND / 10)

/* The reader looks for the trigger, since being woken for it would disturb the very moment that matters. */
#define TRIGGER_INTERVAL_MS 100

typedef struct {
    const TsRecordRequest *request;
    TsRecordDestination *destination;
    TsMachine *machine;
    TsRecordOutput *output;
    TsKeeping *keeping;
    TsBpfObject *object;
    TsHooks *hooks;
    TsCapture *capture;
    TsSymbols *symbols;
    TsRecordSchema *schema;
    GSubprocess *command;
    guint64 begin;
    gboolean stopping;
    gboolean backlog;
    gboolean is_triggered;
} Session;

static void session_clear(Session *session)
{
    g_clear_object(&session->command);
    g_clear_pointer(&session->keeping, ts_keeping_free);
    g_clear_pointer(&session->output, ts_record_output_free);
    g_clear_pointer(&session->schema, ts_record_schema_free);
    g_clear_pointer(&session->symbols, ts_symbols_free);
    g_clear_pointer(&session->hooks, ts_hooks_free);
    g_clear_pointer(&session->capture, ts_capture_free);
    g_clear_pointer(&session->object, bpf_object__close);
    g_clear_pointer(&session->machine, ts_machine_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static guint64 now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * TS_NS_PER_SECOND + time.tv_nsec;
}

static gboolean has_capability(guint capability)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3];
    return syscall(SYS_capget, &header, sets) == 0 &&
           (sets[CAP_TO_INDEX(capability)].effective & CAP_TO_MASK(capability));
}

gboolean ts_record_check_privileges(GError **error)
{
    if (has_capability(CAP_SYS_ADMIN) || (has_capability(CAP_BPF) && has_capability(CAP_PERFMON)))
        return TRUE;
    return ts_fail(error, TS_ERROR_INPUT,
                   _("Recording needs root (run it with sudo), or the capabilities CAP_BPF and CAP_PERFMON."));
}

static gboolean keep_record(guint cpu, const TsRecord *record, gsize size, gpointer data)
{
    Session *session = data;
    if (ts_keeping_add(session->keeping, cpu, record, size))
        return TRUE;
    session->stopping = TRUE;
    return FALSE;
}

static guint32 default_ring_bytes(guint n_cpus)
{
    guint32 bytes = DEFAULT_RING_BYTES;
    while ((guint64)bytes * n_cpus > DEFAULT_BYTES_OF_ALL_RINGS)
        bytes /= 2;
    return bytes;
}

static gboolean load(Session *session, GError **error)
{
    const TsRecordRequest *request = session->request;
    const guint n_cpus = session->machine->n_cpus;
    const TsCaptureSetup setup = {
        .n_cpus = n_cpus,
        .ring_bytes = request->ring_bytes ? request->ring_bytes : default_ring_bytes(n_cpus),
        .stacks = request->stacks,
        .wait_limit_ns = request->stop_wait_ns,
        .func = keep_record,
        .data = session,
    };
    session->object = ts_bpf_object_open(error);
    if (session->object)
        session->hooks = ts_hooks_new(session->object, request->groups, error);
    if (session->hooks)
        session->capture = ts_capture_new(session->object, &setup, error);
    return session->capture != NULL;
}

static gboolean attach(Session *session, GError **error)
{
    const TsRecordRequest *request = session->request;
    const gboolean names_code = request->stacks || (request->groups & TS_GROUPS_THAT_NAME_CODE);
    g_autofree char *kallsyms = NULL;
    if (!(names_code || (request->groups & TS_GROUP_BALANCE)) ||
        !g_file_get_contents("/proc/kallsyms", &kallsyms, NULL, NULL))
        kallsyms = g_strdup("");
    session->symbols = ts_symbols_new(ts_text_of(names_code ? kallsyms : ""));
    if (names_code && ts_symbols_count(session->symbols) == 0)
        ts_record_destination_warn(
            session->destination,
            _("/proc/kallsyms gives no addresses, so kernel functions are recorded without names."));

    if (!ts_hooks_attach(session->hooks, kallsyms, error))
        return FALSE;
    if (request->stop_marker && !ts_hooks_enabled(session->hooks).has[TS_EVENT_tracing_mark_write])
        return ts_fail(error, TS_ERROR_INPUT,
                       _("This kernel does not let the recorder see markers, which --stop-on-marker needs."));
    if (*ts_hooks_missing(session->hooks))
        ts_record_destination_warn(session->destination,
                                   _("This kernel does not offer these hooks, which are left out: %s"),
                                   ts_hooks_missing(session->hooks));
    return TRUE;
}

static gboolean prepare(Session *session, GError **error)
{
    session->machine = ts_machine_read(TS_SYSFS_CPUS, error);
    if (!session->machine || !load(session, error) || !attach(session, error))
        return FALSE;
    session->schema = ts_record_schema_new(bpf_object__btf(session->object), session->symbols,
                                           session->machine->n_cpus, session->request->stacks);
    session->output = ts_record_output_new(session->destination, session->schema,
                                           ts_hooks_enabled(session->hooks), session->machine, error);
    return session->output != NULL;
}

static TsRecordProgress measure_progress(const Session *session)
{
    TsRecordProgress progress = ts_keeping_progress(session->keeping, ts_capture_lost(session->capture));
    progress.elapsed_ns = now() - session->begin;
    return progress;
}

static void tell_progress(const Session *session)
{
    const TsRecordProgress progress = measure_progress(session);
    session->destination->progress(session->destination, &progress);
}

/* The tracepoint tells only of changes. */
static void add_first_frequencies(Session *session)
{
    for (guint cpu = 0; cpu < session->machine->n_cpus; cpu++) {
        const struct {
            TsRecord record;
            TS_PAYLOAD(cpu_frequency) payload;
        } event = {{.time = session->begin, .tid = -1, .id = TS_EVENT_cpu_frequency},
                   {ts_machine_frequency_khz(session->machine, cpu), cpu}};
        if (event.payload.state)
            ts_keeping_add(session->keeping, cpu, &event.record, sizeof event);
    }
}

static gboolean on_stop(gpointer data)
{
    ((Session *)data)->stopping = TRUE;
    return G_SOURCE_CONTINUE;
}

static gboolean on_stop_fd(int fd, GIOCondition condition, gpointer data)
{
    return on_stop(data);
}

static void read_rings(Session *session)
{
    const guint64 time = now();
    session->backlog = ts_capture_read(session->capture);
    if (!session->backlog)
        ts_keeping_catch_up(session->keeping, time);
}

static gboolean on_interval(gpointer data)
{
    Session *session = data;
    const guint64 settled = now() - UNDER_WAY_NS;
    read_rings(session);
    if (!session->request->last_ns && !ts_record_output_flush(session->output, session->backlog ? 0 : settled))
        session->stopping = TRUE;
    tell_progress(session);
    return G_SOURCE_CONTINUE;
}

static void judge_waits(const Session *session, guint64 time)
{
    if (!session->request->stop_wait_ns)
        return;
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsTaskWait);
    ts_capture_take_long_waits(session->capture, waits);
    ts_keeping_judge_waits(session->keeping, waits, time);
}

static gboolean on_trigger_interval(gpointer data)
{
    Session *session = data;
    const guint64 time = now();
    judge_waits(session, time);
    read_rings(session);
    if (!session->is_triggered && measure_progress(session).state == TS_RECORDING_TRIGGERED) {
        session->is_triggered = TRUE;
        tell_progress(session);
    }
    session->stopping |= ts_keeping_is_done(session->keeping, time);
    return G_SOURCE_CONTINUE;
}

static gboolean on_ring_filling(int fd, GIOCondition condition, gpointer data)
{
    ((Session *)data)->backlog = TRUE;
    return G_SOURCE_CONTINUE;
}

static void on_command_ended(GObject *command, GAsyncResult *result, gpointer data)
{
    const Session *session = data;
    g_autoptr(GError) failure = NULL;
    g_subprocess_wait_check_finish(G_SUBPROCESS(command), result, &failure);
    const int status = g_subprocess_get_status(G_SUBPROCESS(command));
    if (failure && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT))
        ts_record_destination_warn(session->destination, _("The command failed: %s"), failure->message);
    on_stop(data);
}

static gboolean start(Session *session, GError **error)
{
    const TsRecordRequest *request = session->request;
    g_main_context_iteration(NULL, FALSE);
    if (session->stopping)
        return ts_fail(error, TS_ERROR_OUTPUT, _("Stopped before the recording began."));
    session->begin = now();
    session->keeping = ts_keeping_new(request, session->schema, session->output, session->begin);
    ts_capture_set_recording(session->capture, TRUE);
    ts_hooks_sample_running_tasks(session->hooks, session->machine->n_cpus);
    if (request->groups & TS_GROUP_POWER)
        add_first_frequencies(session);
    tell_progress(session);
    if (!request->command)
        return TRUE;
    session->command = ts_invoker_spawn((const char *const *)request->command, request->surroundings, error);
    if (session->command)
        g_subprocess_wait_check_async(session->command, NULL, on_command_ended, session);
    return session->command != NULL;
}

static int poll_as_real_time(GPollFD *fds, guint n_fds, int timeout_ms)
{
    const gboolean is_raised = timeout_ms > 0 && sched_getscheduler(0) == SCHED_OTHER &&
                               sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){1}) == 0;
    const int result = g_poll(fds, n_fds, timeout_ms);
    const int cause = errno;
    if (is_raised)
        sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    errno = cause;
    return result;
}

/* Under PREEMPT_RT, a normal task's timer is run by a thread on its CPU, which the very hog that we look for
 * would starve. So the recorder sleeps as a real-time task, and works as a normal one. */
static void keep_timers_from_starving(void)
{
    struct utsname system;
    if (uname(&system) == 0 && strstr(system.version, "PREEMPT_RT"))
        g_main_context_set_poll_func(NULL, poll_as_real_time);
}

static void read_until_stopped(Session *session)
{
    const gint64 duration_ns = session->request->duration_ns;
    if (duration_ns)
        g_timeout_add(MIN((duration_ns - 1) / 1000000 + 1, G_MAXUINT), on_stop, session);
    if (session->destination->interval_ms)
        g_timeout_add(session->destination->interval_ms, on_interval, session);
    if (ts_record_request_has_trigger(session->request)) {
        keep_timers_from_starving();
        g_timeout_add(TRIGGER_INTERVAL_MS, on_trigger_interval, session);
    }
    g_unix_fd_add(ts_capture_fd(session->capture), G_IO_IN, on_ring_filling, session);
    while (!session->stopping) {
        g_main_context_iteration(NULL, !session->backlog);
        if (session->backlog && !session->stopping)
            read_rings(session);
        /* A ring that is full cannot wait for the next interval. */
        session->stopping |= ts_keeping_is_done(session->keeping, 0);
    }
}

static void report(const Session *session)
{
    const guint64 skipped_runs = ts_record_output_skipped_runs(session->output);
    TsRecordProgress progress = ts_record_output_progress(session->output);
    progress.state = TS_RECORDING_FINISHED;
    progress.elapsed_ns = now() - session->begin;
    g_autofree char *lost = ts_format_count(progress.lost);
    g_autofree char *skipped = ts_format_count(skipped_runs);
    if (progress.lost)
        ts_record_destination_warn(session->destination,
                                   _("Events lost: %s. Raise --buffer-size, or record fewer --signals."), lost);
    if (skipped_runs)
        ts_record_destination_warn(
            session->destination,
            _("Runs of a hook that the kernel skipped: %s. The trace marks them as losses."), skipped);
    session->destination->progress(session->destination, &progress);
}

static gboolean finish(Session *session, GError **error)
{
    ts_hooks_write_owners(session->hooks, session->machine->n_cpus);
    ts_hooks_write_skips(session->hooks, session->machine->n_cpus);
    ts_capture_set_recording(session->capture, FALSE);
    const guint64 end = now();
    judge_waits(session, end);
    if (session->command)
        ts_invoker_end(session->command);
    /* Detaching also lets the programs that were under way finish their records. */
    g_clear_pointer(&session->hooks, ts_hooks_free);
    while (ts_capture_read(session->capture))
        continue;
    ts_keeping_end(session->keeping, end, session->destination);
    if (!ts_record_output_end(session->output, end, ts_capture_lost(session->capture), error))
        return FALSE;
    report(session);
    return TRUE;
}

/* Each CPU takes three descriptors. */
static void raise_file_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < 4 * TS_MAX_CPUS) {
        limit.rlim_cur = MIN(limit.rlim_max, 4 * TS_MAX_CPUS);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void catch_signals(Session *session)
{
    g_unix_signal_add(SIGINT, on_stop, session);
    g_unix_signal_add(SIGTERM, on_stop, session);
    const gboolean under_nohup = signal(SIGHUP, SIG_IGN) == SIG_IGN;
    if (!under_nohup)
        g_unix_signal_add(SIGHUP, on_stop, session);
    /* Ctrl+C also ends whatever reads our messages. */
    signal(SIGPIPE, SIG_IGN);
}

gboolean ts_record(const TsRecordRequest *request, TsRecordDestination *destination, int stop_fd,
                   GError **error)
{
    raise_file_limit();
    g_auto(Session) session = {.request = request, .destination = destination};
    catch_signals(&session);
    if (stop_fd >= 0)
        g_unix_fd_add(stop_fd, G_IO_IN | G_IO_HUP | G_IO_ERR, on_stop_fd, &session);
    if (!prepare(&session, error) || !start(&session, error))
        return FALSE;
    read_until_stopped(&session);
    return finish(&session, error);
}
