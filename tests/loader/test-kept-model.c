/* A model from the cache is the one that would be built, or it is not used. */
#include "base/containers.h"
#include "base/paths.h"
#include "loader/code-stamp.h"
#include "loader/decoding.h"
#include "loader/keeper.h"
#include "loader/loader.h"
#include "loader/workspace.h"
#include "model/task-ranking.h"
#include "plugins/host/host.h"
#include "support/lines.h"
#include "support/models.h"
#include "support/programs.h"
#include "support/traces.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

static guint64 stamp_without_plugins;

/* Fixtures are too quick to be kept by themselves. */
static TsCacheEntry *keep_store(const char *path)
{
    g_autofree char *folder = ts_cache_folder();
    g_autofree char *helper = ts_private_path("timeslice-reader");
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(folder, NULL);
    TsCacheEntry *entry = ts_cache_entry_new(path);
    g_test_queue_destroy((GDestroyNotify)ts_cache_entry_free, entry);
    g_assert_true(
        ts_decode(&(TsDecoding){helper, path, workspace->scratch, workspace->store_fd, 60000}, NULL, NULL));
    g_assert_true(ts_cache_keep_store(entry, workspace->store_fd));
    return entry;
}

static TsTrace *open_trace(const char *path)
{
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    g_autoptr(GError) error = NULL;
    TsTrace *trace = ts_loader_load(loader, NULL, &error);
    g_assert_no_error(error);
    g_test_queue_unref(trace);
    ts_keeper_finish();
    return trace;
}

static const char *path_of(const TsCacheEntry *entry, const char *suffix)
{
    g_autofree char *folder = ts_cache_folder();
    char *path = g_strconcat(folder, "/", entry->key, suffix, NULL);
    g_test_queue_free(path);
    return path;
}

/* 0 if it is not there. */
static gint64 size_of(const TsCacheEntry *entry, const char *suffix)
{
    GStatBuf status;
    return g_stat(path_of(entry, suffix), &status) == 0 ? status.st_size : 0;
}

static gboolean has_mapped_model(TsTrace *trace)
{
    const guint64 address = (guintptr)ts_trace_ranking(trace)->order;
    g_autofree char *maps = NULL;
    g_assert_true(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(maps, "\n", -1);
    for (guint i = 0; lines[i]; i++) {
        char *rest;
        if (strstr(lines[i], ".model") && address >= g_ascii_strtoull(lines[i], &rest, 16) &&
            address < g_ascii_strtoull(rest + 1, NULL, 16))
            return TRUE;
    }
    return FALSE;
}

/* Every test has its own copy, and so its own entry. It is old enough to lend its records. */
static const char *copy_fixture(const char *name)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(ts_test_fixture("%s", name), FALSE, NULL);
    const char *path =
        ts_test_file("trace", g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file));
    utimensat(AT_FDCWD, path, (struct timespec[]){{1}, {1}}, 0);
    return path;
}

/* The rarer parts of a schedule. */
typedef enum {
    PART_GAPS = 1 << 0,
    PART_ONE_PROCESS = 1 << 1,
    PART_LOCAL_PIDS = 1 << 2,
    PART_CONTRADICTIONS = 1 << 3,
    PART_UNFINISHED = 1 << 4,
    PART_NO_SWITCHES = 1 << 5,
    PART_PRIOS = 1 << 6,
    PART_FOREIGN_LIFE = 1 << 7,
    PART_LINUX_PRIOS = 1 << 8,
    PART_REUSED_TID = 1 << 9,
    ALL_PARTS = (1 << 10) - 1,
} Parts;

static Parts parts_of(const TsSchedule *schedule)
{
    Parts parts = (schedule->local_pids ? PART_LOCAL_PIDS : 0) |
                  (schedule->n_contradictions ? PART_CONTRADICTIONS : 0) |
                  (schedule->n_unfinished ? PART_UNFINISHED : 0) | (schedule->evidence ? 0 : PART_NO_SWITCHES);
    TS_FOR_EACH (const TsGap, gap, schedule->gaps)
        parts |= gap->cause == TS_GAP_ONE_PROCESS ? PART_ONE_PROCESS : PART_GAPS;
    for (guint i = 0; i < schedule->n_tasks; i++) {
        const TsTask *task = schedule->tasks[i];
        parts |= (task->prios ? PART_PRIOS : 0) | (task->earlier_life != TS_NO_TASK ? PART_REUSED_TID : 0);
        if (task->foreign)
            parts |= PART_FOREIGN_LIFE | (task->foreign->linux_prios.changes ? PART_LINUX_PRIOS : 0);
    }
    return parts;
}

static Parts assert_comes_back(const char *path)
{
    g_test_message("%s", path);
    keep_store(path);
    TsTrace *built = open_trace(path);
    TsTrace *kept = open_trace(path);
    g_assert_false(has_mapped_model(built));
    g_assert_true(has_mapped_model(kept));
    ts_test_assert_same_model(kept, built);
    return parts_of(ts_trace_schedule(kept));
}

static void test_every_field(void)
{
    static const char *const fixtures[] = {
        "basic.dat",
        "cobalt/workload.dat",
        "cobalt/workload-mono-cobalt-only.dat",
        "cobalt/workload-wrapped.dat",
        "coverage/hotplug.dat",
        "coverage/lost-midstream.dat",
        "coverage/lttng-snapshot.tar.xz",
        "coverage/perf-one-process.txt",
        "coverage/skipped-hooks.tar.xz",
        "coverage/suspend-on-boot-clock.pftrace",
        "coverage/untraced-cpu.txt",
        "dat/instance.dat",
        "evl/latmus-gaps.txt.xz",
        "evl/workload.dat",
        "identities/lttng-vtid",
        "identities/perf-in-container.txt",
        "realtime/inversion-pi.dat",
        "text/pid-reuse.txt",
    };
    Parts parts = 0;
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++)
        parts |= assert_comes_back(ts_test_fixture("%s", fixtures[i]));
    parts |= assert_comes_back(
        ts_test_file("contradicted.txt",
                     TS_SWITCH(0, 1.000000, idle, 0, R, a, 1) TS_SWITCH(0, 1.000050, b, 2, S, idle, 0), -1));
    parts |= assert_comes_back(
        ts_test_file("no-switches.txt", "a-1 [000] 1.000000: cpu_idle: state=1 cpu_id=0\n", -1));
    g_assert_cmphex(parts, ==, ALL_PARTS);
}

static void test_reports(void)
{
    static const char *const fixtures[] = {"cobalt/workload.dat", "coverage/lost-midstream.dat"};
    static const char *const reports[] = {"tasks", "latency", "overview"};
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        const char *path = copy_fixture(fixtures[i]);
        const TsCacheEntry *entry = keep_store(path);
        ts_test_run("info", path, NULL);
        g_assert_true(has_mapped_model(open_trace(path)));
        /* A model that was built again would have a new time. */
        utimensat(AT_FDCWD, path_of(entry, ".model"), (struct timespec[]){{1}, {1}}, 0);
        for (guint j = 0; j < G_N_ELEMENTS(reports); j++) {
            const TsTestRun *kept = ts_test_run("report", reports[j], path, "--json", NULL);
            const TsTestRun *built = ts_test_run("report", reports[j], path, "--json", "--no-cache", NULL);
            g_assert_cmpint(kept->status, ==, 0);
            g_assert_cmpstr(kept->out, ==, built->out);
            g_assert_cmpstr(kept->err, ==, built->err);
        }
        GStatBuf status;
        g_assert_cmpint(g_stat(path_of(entry, ".model"), &status), ==, 0);
        g_assert_cmpint(status.st_mtime, ==, 1);
        g_assert_cmpint(status.st_mode & 0077, ==, 0);
    }
}

static void assert_is_built_and_kept_again(const char *path, TsTrace *built)
{
    TsTrace *again = open_trace(path);
    g_assert_false(has_mapped_model(again));
    ts_test_assert_same_model(again, built);
    g_assert_true(has_mapped_model(open_trace(path)));
}

static void test_damage(void)
{
    const char *path = copy_fixture("text/pid-reuse.txt");
    const TsCacheEntry *entry = keep_store(path);
    TsTrace *built = open_trace(path);
    const gint64 size = size_of(entry, ".model");
    const gint64 places[] = {0, 1, 16, size / 2, size - 17, size - 16, size - 1};
    for (guint i = 0; i < G_N_ELEMENTS(places); i++) {
        g_assert_cmpint(truncate(path_of(entry, ".model"), places[i]), ==, 0);
        assert_is_built_and_kept_again(path, built);

        const int fd = open(path_of(entry, ".model"), O_RDWR | O_CLOEXEC);
        guint8 byte = 0;
        g_assert_cmpint(pread(fd, &byte, 1, places[i]), ==, 1);
        g_assert_cmpint(pwrite(fd, &(guint8){byte ^ 1}, 1, places[i]), ==, 1);
        close(fd);
        assert_is_built_and_kept_again(path, built);
    }
    g_assert_cmpint(truncate(path_of(entry, ".store"), size_of(entry, ".store") / 2), ==, 0);
    g_assert_false(has_mapped_model(open_trace(path)));
}

/* As a process leaves it that has lost a race for the store. */
static void test_model_of_another_store(void)
{
    const char *path = copy_fixture("ab-after.dat");
    TsCacheEntry *entry = keep_store(path);
    TsTrace *built = open_trace(path);
    entry->store_sum++;
    ts_cache_keep_model(entry, ts_test_load_fixture("ab-before.dat"));
    assert_is_built_and_kept_again(path, built);
}

static void test_race(void)
{
    const char *path = copy_fixture("ab-after.dat");
    keep_store(path);
    g_autofree char *script =
        g_strdup_printf("for i in 1 2 3 4; do timeslice report tasks '%s' >$i & done; wait\n"
                        "timeslice report tasks '%s' --no-cache >0; cksum ? | cut -d' ' -f1 | uniq | wc -l",
                        path, path);
    g_assert_cmpstr(ts_test_shell(ts_test_folder(), script)->out, ==, "1\n");
    g_assert_true(has_mapped_model(open_trace(path)));
}

static void test_other_code(void)
{
    g_assert_cmpuint(ts_code_stamp(), !=, stamp_without_plugins);
    const char *path = copy_fixture("ab-after.dat");
    keep_store(path);
    TsTrace *built = open_trace(path);
    const guint64 before = ts_code_stamp();
    ts_code_stamp_add(&stamp_without_plugins);
    g_assert_cmpuint(ts_code_stamp(), !=, before);
    assert_is_built_and_kept_again(path, built);
}

/* The links keep the key as it was. */
static void test_lender_has_moved(void)
{
    const char *folder = ts_test_folder();
    ts_test_shell(folder,
                  "mkdir old given; xz -dc \"$F/basic/trace-v6.dat.xz\" >old/t; touch -d yesterday old/t\n"
                  "ln -s old way; ln -s ../way/t given/trace.dat");
    g_autofree char *path = g_build_filename(folder, "given", NULL);
    const TsCacheEntry *entry = keep_store(path);
    TsTrace *built = open_trace(path);
    g_assert_nonnull(ts_trace_store(built)->loan);
    ts_test_shell(folder, "mv old new; ln -sfn new way");
    g_autoptr(TsCacheEntry) now = ts_cache_entry_new(path);
    g_assert_cmpstr(now->key, ==, entry->key);
    TsTrace *again = open_trace(path);
    g_assert_false(has_mapped_model(again));
    g_assert_cmpuint(ts_trace_count_events(again), ==, ts_trace_count_events(built));
}

static void test_lender_is_recorded_over(void)
{
    const char *path = copy_fixture("task-states/indexed-states.dat");
    TsCacheEntry *entry = keep_store(path);
    g_autoptr(TsTrace) lent = ts_trace_new(path, ts_cache_find_store(entry, NULL), (TsGauge){0}, NULL, NULL);
    g_assert_nonnull(ts_trace_store(lent)->loan);
    g_autofree char *script = g_strdup_printf("cat \"$F/ab-after.dat\" >'%s'", path);
    ts_test_shell(ts_test_folder(), script);
    ts_cache_keep_model(entry, lent);
    g_assert_cmpint(size_of(entry, ".model"), ==, 0);
    g_assert_null(ts_cache_find_store(entry, NULL));
    g_assert_cmpuint(ts_trace_count_events(open_trace(path)), ==, 17406);
}

static void test_cancelled_check_drops_nothing(void)
{
    TsCacheEntry *entry = keep_store(copy_fixture("ab-after.dat"));
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    g_assert_null(ts_cache_find_store(entry, cancellable));
    g_assert_cmpint(size_of(entry, ".store"), >, 0);
}

static void test_limit_counts_models(void)
{
    const char *path = copy_fixture("ab-after.dat");
    const TsCacheEntry *older = keep_store(path);
    TsTrace *trace = open_trace(path);
    TsCacheEntry *newer = keep_store(copy_fixture("ab-after.dat"));
    const gint64 whole = size_of(newer, ".store") + size_of(older, ".model");

    newer->limit = whole - 1;
    ts_cache_keep_model(newer, trace);
    g_assert_cmpint(size_of(newer, ".model"), ==, 0);
    g_assert_cmpint(size_of(newer, ".store"), >, 0);
    g_assert_cmpint(size_of(older, ".model"), >, 0);

    newer->limit = whole + size_of(older, ".store") + size_of(older, ".model") - 1;
    ts_cache_keep_model(newer, trace);
    g_assert_cmpint(size_of(newer, ".store") + size_of(newer, ".model"), ==, whole);
    g_assert_cmpint(size_of(older, ".store") + size_of(older, ".model"), ==, 0);
}

static void test_failed_write(void)
{
    const char *path = copy_fixture("ab-after.dat");
    const TsCacheEntry *entry = keep_store(path);
    TsTrace *built = open_trace(path);
    g_unlink(path_of(entry, ".model"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    ts_keeper_start(TS_NEW(TsCacheEntry, .key = g_strdup(entry->key), .limit = entry->limit), -1, built, 0);
    ts_keeper_finish();
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_cmpint(size_of(entry, ".model"), ==, 0);
    assert_is_built_and_kept_again(path, built);
}

static void test_finishing_cuts_the_delay(void)
{
    const char *path = copy_fixture("ab-after.dat");
    const TsCacheEntry *kept = keep_store(path);
    TsCacheEntry *entry = ts_cache_entry_new(path);
    g_autoptr(TsTrace) trace = ts_trace_new(path, ts_cache_find_store(entry, NULL), (TsGauge){0}, NULL, NULL);
    ts_keeper_start(entry, -1, trace, G_TIME_SPAN_DAY);
    g_assert_cmpint(size_of(kept, ".model"), ==, 0);
    /* As when the window has drawn it. */
    ts_spans_prepare(&ts_trace_schedule(trace)->cpus[0]);
    ts_keeper_finish();
    TsTrace *again = open_trace(path);
    g_assert_true(has_mapped_model(again));
    ts_test_assert_same_model(again, trace);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    stamp_without_plugins = ts_code_stamp();
    ts_plugins_load(NULL);
    g_test_add_func("/kept-model/every-field", test_every_field);
    g_test_add_func("/kept-model/reports", test_reports);
    g_test_add_func("/kept-model/damage", test_damage);
    g_test_add_func("/kept-model/model-of-another-store", test_model_of_another_store);
    g_test_add_func("/kept-model/race", test_race);
    g_test_add_func("/kept-model/lender-has-moved", test_lender_has_moved);
    g_test_add_func("/kept-model/lender-is-recorded-over", test_lender_is_recorded_over);
    g_test_add_func("/kept-model/cancelled-check-drops-nothing", test_cancelled_check_drops_nothing);
    g_test_add_func("/kept-model/limit-counts-models", test_limit_counts_models);
    g_test_add_func("/kept-model/failed-write", test_failed_write);
    g_test_add_func("/kept-model/finishing-cuts-the-delay", test_finishing_cuts_the_delay);
    /* Last, since commands then no longer share this program's models. */
    g_test_add_func("/kept-model/other-code", test_other_code);
    return ts_test_run_with_own_cache();
}
