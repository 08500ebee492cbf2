/* Damaged traces of every format, and loads that are cancelled at any moment. */
#include "base/paths.h"
#include "loader/cache.h"
#include "loader/loader.h"
#include "query/lane.h"
#include "query/report.h"
#include "support/files.h"

#include <sys/wait.h>

enum {
    DAMAGE_ROUNDS = 16,
    CANCEL_ROUNDS = 60,
};

typedef struct {
    const char *name;
    const char *recipe; /* makes the trace “t” in an empty folder, with the fixtures in $F */
    const char *victim;
} Sample;

static const Sample samples[] = {
    {"dat-v7", "cp \"$F/basic.dat\" t", "t"},
    {"dat-v6", "trace-cmd convert -i \"$F/basic.dat\" -o t --file-version 6 --compression none", "t"},
    {"ctf-stream", "cp -r \"$F/lttng-analyses/kernel\" t", "t/channel0_1"},
    {"ctf-metadata", "cp -r \"$F/lttng-analyses/kernel\" t", "t/metadata"},
    {"text", "xz -dc \"$F/waits/timers-and-inheritance.txt.xz\" >t", "t"},
    {"perfetto", "xz -dc \"$F/perfetto/compact.pftrace.xz\" >t", "t"},
    {"track-events", "xz -dc \"$F/sched-analyzer/x86-balance.perfetto-trace.xz\" >t", "t"},
    {"perf", "xz -dc \"$F/perf.data.xz\" >t", "t"},
    {"archive", "tar -C \"$F\" -czf t lttng-analyses", "t"},
};

static void load_lanes(TsTrace *trace, TsSubject owner)
{
    g_autoptr(TsOptions) options = ts_options_new();
    g_autoptr(GPtrArray) lanes = ts_lanes_list(trace, owner, options, NULL);
    for (guint i = 0; i < lanes->len; i++)
        g_assert_true(ts_lane_load(lanes->pdata[i], NULL));
}

static void use_everything(TsTrace *trace)
{
    const TsSchedule *schedule = ts_trace_schedule(trace);
    g_autoptr(TsQuery) query = ts_query_new(trace);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (const GSList *link = ts_reports(); link; link = link->next) {
        g_autoptr(TsTable) table = ts_report_run(link->data, trace, query, NULL, NULL);
        if (!table || ts_table_n_rows(table) == 0)
            continue;
        g_ptr_array_unref(ts_table_charts(table, TS_NO_ROW));
        g_ptr_array_unref(ts_table_charts(table, 0));
        for (guint column = 0; column < ts_table_n_columns(table); column++) {
            const TsCell cell = ts_table_cell(table, 0, column, scratch);
            g_assert_true(cell.kind != TS_CELL_TEXT || g_utf8_validate(cell.text, -1, NULL));
        }
    }
    load_lanes(trace, TS_TRACE_SUBJECT);
    for (guint cpu = 0; cpu < MIN(schedule->n_cpus, 2); cpu++)
        load_lanes(trace, ts_cpu_subject(cpu));
    for (guint task = 0; task < MIN(schedule->n_tasks, 4); task++)
        load_lanes(trace, ts_task_subject(schedule->tasks[task]));
}

/* Returns the events that it opens with, or 0 if it is refused. */
static guint open_damaged(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    ts_loader_set_use_cache(loader, FALSE);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, &error);
    if (!trace) {
        g_test_message("%s", error->message);
        ts_assert_has_text(error->message, path);
        return 0;
    }
    use_everything(trace);
    return ts_trace_store(trace)->n_events;
}

static void test_damage(gconstpointer data)
{
    const Sample *sample = data;
    const char *folder = ts_test_folder();
    const char *fixtures = ts_test_fixture(".");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "F", fixtures, TRUE);
    int status = -1;
    g_spawn_sync(folder, (char *[]){"/bin/sh", "-c", (char *)sample->recipe, NULL}, environment,
                 G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, NULL, &status, NULL);
    g_assert_cmpint(status, ==, 0);

    g_autofree char *trace = g_build_filename(folder, "t", NULL);
    g_autofree char *victim = g_build_filename(folder, sample->victim, NULL);
    g_autofree char *whole = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(victim, &whole, &size, NULL));
    const guint n_events = open_damaged(trace);
    g_assert_cmpuint(n_events, >, 0);

    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(sample->name));
    for (guint round = 0; round < (g_test_thorough() ? 50 : 1) * DAMAGE_ROUNDS; round++) {
        const gboolean is_cut = round % 2;
        g_autofree char *bytes = g_memdup2(whole, size);
        for (guint i = is_cut ? 0 : 1U << round / 2 % 8; i > 0; i--)
            bytes[g_rand_int_range(random, 0, size)] = g_rand_int(random);
        g_assert_true(g_file_set_contents_full(victim, bytes,
                                               is_cut ? (gsize)g_rand_int_range(random, 0, size) : size,
                                               G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
        const guint n_left = open_damaged(trace);
        g_assert_true(!is_cut || n_left <= n_events);
    }
}

static void on_loaded(GObject *loader, GAsyncResult *result, gpointer n_pending)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsTrace) trace = ts_loader_load_finish(TS_LOADER(loader), result, &error);
    if (trace)
        g_assert_cmpuint(ts_trace_count_events(trace), >, 10000);
    else
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    --*(guint *)n_pending;
}

static void test_cancel_two(void)
{
    static const char *const names[] = {"basic-report.txt.xz", "lttng-analyses"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (guint round = 0; round < CANCEL_ROUNDS; round++) {
        g_autoptr(GCancellable) cancellable = g_cancellable_new();
        guint n_pending = G_N_ELEMENTS(names);
        for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
            const char *path = ts_test_fixture("%s", names[i]);
            g_autoptr(TsLoader) loader = ts_loader_new(path);
            ts_loader_set_use_cache(loader, FALSE);
            ts_loader_load_async(loader, cancellable, on_loaded, &n_pending);
        }
        g_usleep(g_rand_int_range(random, 0, 2000 * round + 1));
        g_cancellable_cancel(cancellable);
        while (n_pending > 0)
            g_main_context_iteration(NULL, TRUE);
    }
    g_autofree char *cache = ts_cache_folder();
    g_autoptr(GDir) leftovers = g_dir_open(cache, 0, NULL);
    g_assert_null(g_dir_read_name(leftovers));
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autofree char *name = g_strconcat("/robustness/damage/", samples[i].name, NULL);
        g_test_add_data_func(name, &samples[i], test_damage);
    }
    g_test_add_func("/robustness/cancel-two", test_cancel_two);
    return ts_test_run_with_own_cache();
}
