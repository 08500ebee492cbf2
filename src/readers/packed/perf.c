/* perf.data, by way of the text that the installed `perf script` prints. */
#include "readers/packed/spool.h"
#include "readers/text/text-cursor.h"

#include <gio/gio.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <sys/prctl.h>

enum {
    PATIENCE_SECONDS = 120,
    MAX_COMPLAINT = 300,
    SEARCHED_END_SIZE = 64 << 20, /* the recorder describes itself after the events */
    FEATURES_OFFSET = 72,
    FEATURE_BUILD_IDS = 1 << 2,
};

static gboolean recognises(const TsSource *source)
{
    return ts_source_has_magic(source, 0, "PERFILE2") || ts_source_has_magic(source, 0, "2ELIFREP");
}

static void end_with_parent(gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Without build ids, perf would name another machine's addresses from the symbols of this one's kernel. */
static gboolean has_build_ids(const TsSource *source)
{
    /* "h" is the size of a file's header, where a pipe's is shorter. */
    return ts_source_has_magic(source, 0, "PERFILE2h") && source->size > FEATURES_OFFSET &&
           source->bytes[FEATURES_OFFSET] & FEATURE_BUILD_IDS;
}

static GSubprocess *start_perf(const TsSource *source, const char *log, GError **error)
{
    g_autofree char *perf = g_find_program_in_path("perf");
    if (!perf) {
        ts_fail(error, TS_ERROR_INPUT,
                _("it is a perf recording, and reading it needs the “perf” program: install the package "
                  "linux-perf (Debian), linux-tools-generic (Ubuntu) or perf"));
        return NULL;
    }
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_stderr_file_path(launcher, log);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    /* No setting changes the text, and no symbols are fetched from the network. */
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
    g_subprocess_launcher_setenv(launcher, "PERF_CONFIG", "/dev/null", TRUE);
    g_subprocess_launcher_setenv(launcher, "DEBUGINFOD_URLS", "", TRUE);
    g_autofree char *path = g_canonicalize_filename(source->path, NULL);
    /* --force lets it read a file that another user owns. Any --fields would turn the call chains off. */
    return g_subprocess_launcher_spawn(launcher, error, perf, "script", "--force", "--ns", "--header",
                                       "--show-lost-events", "--input", path,
                                       has_build_ids(source) ? NULL : "--kallsyms=/dev/null", NULL);
}

/* The first line that perf wrote to `log`. Free with g_free(). */
static char *dup_complaint(const char *log)
{
    g_autofree char *contents = NULL;
    TsText text = ts_text_of(g_file_get_contents(log, &contents, NULL, NULL) ? g_strstrip(contents) : "");
    TsText line = ts_take_line(&text);
    line.length = MIN(line.length, MAX_COMPLAINT);
    return line.length ? ts_text_dup(line) : g_strdup(_("it gave no reason"));
}

static gboolean read_with_perf(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(TsSpool) spool = ts_spool_new(source);
    g_autofree char *log = g_build_filename(spool->folder, "log", NULL);
    g_autoptr(GSubprocess) perf =
        ts_spool_begin_file(spool, "script", error) ? start_perf(source, log, error) : NULL;
    if (!perf)
        return FALSE;

    const int output = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(perf)));
    const gboolean was_copied = ts_spool_drain(spool, output, PATIENCE_SECONDS, error);
    if (!was_copied)
        g_subprocess_force_exit(perf);
    const gboolean succeeded = g_subprocess_wait_check(perf, NULL, NULL);
    if (!was_copied)
        return FALSE;

    g_autoptr(GError) refusal = NULL;
    g_autofree char *complaint = dup_complaint(log);
    if (!ts_spool_read(spool, writer, &refusal)) {
        if (!succeeded)
            return ts_fail(error, TS_ERROR_INPUT, _("“perf script” cannot read it: %s"), complaint);
        if (ts_rate_file(spool->path) != TS_SURELY_TRACE)
            return ts_fail(error, TS_ERROR_INPUT, _("“perf script” prints no events with a time for it"));
        g_propagate_error(error, g_steal_pointer(&refusal));
        return FALSE;
    }
    if (!succeeded)
        ts_store_writer_warn(writer, _("“perf script” stopped before the end: %s"), complaint);
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT, "perf");
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT_DETAIL, "perf.data");
    return TRUE;
}

/* simpleperf writes the same container, with records of its own. What perf can read of it is shown. */
static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (read_with_perf(source, writer, &cause))
        return TRUE;
    const gsize size = MIN(source->size, SEARCHED_END_SIZE);
    if (ts_find((TsText){(const char *)source->bytes + source->size - size, size}, "simpleperf_version"))
        return ts_fail(error, TS_ERROR_INPUT,
                       _("it is a recording from simpleperf, which is not read: record the scheduler with "
                         "Perfetto or atrace"));
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static const TsReader perf_reader = {.order = TS_READER_PERF, .recognises = recognises, .read = read_source};
TS_REGISTER(ts_reader_register, perf_reader)
