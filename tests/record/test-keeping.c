/* The ring of --last and the triggers, fed with made-up records and read back by babeltrace2. */
#include "base/containers.h"
#include "base/files.h"
#include "record/folder-destination.h"
#include "record/keeping.h"
#include "record/object.h"

#define MS G_GUINT64_CONSTANT(1000000)
#define BEGIN (1000 * MS)
#define N_CPUS 2

typedef struct {
    char *folder;
    TsBpfObject *object;
    TsSymbols *symbols;
    TsRecordSchema *schema;
    TsRecordRequest *request;
    TsRecordDestination *destination;
    TsRecordOutput *output;
    TsKeeping *keeping;
    guint32 lost[N_CPUS];
    char *out;
    char *err;
} Fixture;

static GString *warnings;

static void keep_warning(TsRecordDestination *destination, const char *message)
{
    g_string_append(warnings, message);
}

static void set_up(Fixture *fixture, gconstpointer options)
{
    TsMachineCpu cpus[N_CPUS] = {0};
    g_autofree char *line = g_strconcat("-o unused ", options, NULL);
    g_auto(GStrv) arguments = g_strsplit(line, " ", -1);
    warnings = g_string_new(NULL);
    fixture->request = ts_record_request_parse((const char *const *)arguments, NULL);
    fixture->folder = g_dir_make_tmp("timeslice-XXXXXX", NULL);
    fixture->object = ts_bpf_object_open(NULL);
    fixture->symbols = ts_symbols_new(ts_text_of(""));
    fixture->schema = ts_record_schema_new(bpf_object__btf(fixture->object), fixture->symbols, N_CPUS, FALSE);
    fixture->destination = ts_folder_destination_new(fixture->folder, NULL);
    fixture->destination->warn = keep_warning;
    fixture->output = ts_record_output_new(fixture->destination, fixture->schema, (TsEventSet){0},
                                           &(TsMachine){.n_cpus = N_CPUS, .cpus = cpus}, NULL);
    fixture->keeping = ts_keeping_new(fixture->request, fixture->schema, fixture->output, BEGIN);
}

static void tear_down(Fixture *fixture, gconstpointer options)
{
    ts_keeping_free(fixture->keeping);
    ts_record_output_free(fixture->output);
    ts_record_destination_free(fixture->destination);
    ts_record_schema_free(fixture->schema);
    ts_symbols_free(fixture->symbols);
    bpf_object__close(fixture->object);
    ts_record_request_free(fixture->request);
    ts_remove_tree(fixture->folder);
    g_free(fixture->folder);
    g_free(fixture->out);
    g_free(fixture->err);
    g_string_free(warnings, TRUE);
}

#define ADD(cpu, ms, name, ...)                                                            \
    G_STMT_START                                                                           \
    {                                                                                      \
        const struct {                                                                     \
            TsRecord record;                                                               \
            TS_PAYLOAD(name) payload;                                                      \
        } event = {{(ms)*MS, fixture->lost[cpu], 0, TS_EVENT_##name}, {__VA_ARGS__}};      \
        g_assert_true(ts_keeping_add(fixture->keeping, cpu, &event.record, sizeof event)); \
    }                                                                                      \
    G_STMT_END

static void judge(const Fixture *fixture, guint64 ms, TsTaskWait wait)
{
    g_autoptr(GArray) waits = TS_ARRAY_OF(TsTaskWait);
    if (wait.begin)
        g_array_append_val(waits, wait);
    ts_keeping_judge_waits(fixture->keeping, waits, ms * MS);
}

static void end(Fixture *fixture, guint64 ms)
{
    ts_keeping_end(fixture->keeping, ms * MS, fixture->destination);
    g_assert_true(ts_record_output_end(fixture->output, ms * MS, fixture->lost, NULL));
    const char *const command[] = {"babeltrace2",       "--clock-seconds", "--no-delta",
                                   "--fields=loglevel", fixture->folder,   NULL};
    int status;
    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &fixture->out,
                               &fixture->err, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

static guint count(const char *text, const char *pattern)
{
    g_auto(GStrv) pieces = g_regex_split_simple(pattern, text, 0, 0);
    return MAX(g_strv_length(pieces), 1) - 1;
}

#define ASSERT_LINES(pattern, n) g_assert_cmpuint(count(fixture->out, pattern), ==, n)

static guint64 held_bytes(const Fixture *fixture)
{
    return ts_keeping_progress(fixture->keeping, fixture->lost).bytes;
}

static void test_long_run(Fixture *fixture, gconstpointer options)
{
    guint64 most_early = 0;
    for (guint64 ms = 1000; ms < 201000; ms++) {
        ADD(ms % 2, ms, softirq_raise, 1);
        if (ms % 100 == 0)
            ts_keeping_catch_up(fixture->keeping, ms * MS);
        most_early = ms < 20000 ? MAX(most_early, held_bytes(fixture)) : most_early;
        g_assert_cmpuint(held_bytes(fixture), <=, most_early);
    }
    end(fixture, 201000);
    g_assert_true(g_str_has_prefix(fixture->out, "[199.000000000]"));
    ASSERT_LINES("softirq_raise", 2000);
    g_assert_cmpstr(fixture->err, ==, "");
    g_assert_cmpstr(warnings->str, ==, "");
}

/* The quiet CPU's old events fit, but would make the busy one look idle meanwhile. */
static void test_memory_bound(Fixture *fixture, gconstpointer options)
{
    for (guint64 ms = 1000; ms < 3000; ms++) {
        ADD(1, ms, softirq_entry, 1);
        for (guint i = 0; i < 9; i++)
            ADD(0, ms, sched_process_exec, "long");
        g_assert_cmpuint(held_bytes(fixture), <=, 1 << 20);
    }
    end(fixture, 3000);
    const guint kept_ms = count(fixture->out, "softirq_entry");
    g_assert_cmpuint(kept_ms, >, 300);
    ASSERT_LINES("sched_process_exec", 9 * kept_ms);
    g_autofree char *warning = g_strdup_printf("1 MiB of memory held only the last %u ms", kept_ms + 1);
    g_assert_true(g_str_has_prefix(warnings->str, warning));
    g_assert_cmpstr(fixture->err, ==, "");
}

static void test_values_of_cpus(Fixture *fixture, gconstpointer options)
{
    /* Each CPU is read in turn, so the later value comes first. */
    ADD(0, 1200, cpu_frequency, 2000, 1);
    ADD(0, 1300, unthrottle_cfs_rq, 7, 1);
    ADD(0, 1400, cpuhp_enter, 1, 200, 10);
    ADD(1, 1050, cpuhp_enter, 1, 0, 10);
    ADD(1, 1100, cpu_frequency, 1000, 1);
    ADD(1, 1100, throttle_cfs_rq, 7, 1, 1);
    ADD(1, 1100, throttle_cfs_rq, 8, 1, 1);
    ADD(1, 1100, throttle_cfs_rq, 9, 1, 0);
    ADD(1, 1500, sched_pelt_cfs, 0, 1, 2, 3);
    ADD(1, 1500, sched_pelt_cfs, 1, 4, 5, 6);
    ADD(1, 1600, cpu_idle, 2, 1);
    ADD(1, 8000, cpu_idle, -1, 1);
    end(fixture, 9000);
    ASSERT_LINES("\n", 6);
    ASSERT_LINES("7.0+] cpu_frequency.*tid = 0 .*state = 2000", 1);
    ASSERT_LINES("7.0+] throttle_cfs_rq.*cgroup = 8", 1);
    ASSERT_LINES("7.0+] sched_pelt_cfs.*tid = -1", 2);
    ASSERT_LINES("7.0+] cpu_idle.*state = 2,", 1);
}

static void test_values_of_tasks(Fixture *fixture, gconstpointer options)
{
    for (int pid = 10; pid < 15; pid++) {
        ADD(1, 1100, sched_task_affinity, {pid, 10, {"old"}}, {{2}});
        ADD(1, 1100, sched_task_cgroup, {pid, pid == 11 ? 10 : pid, {"old"}}, 5);
    }
    ADD(1, 1100, sched_cgroup_name, 6, 1, "moved");
    ADD(1, 1500, sched_switch, .next_pid = 14);
    ADD(0, 1200, task_rename, 11, {"old"}, {"new"});
    ADD(0, 1300, sched_cgroup_move, 6, 10, TRUE);
    ADD(0, 1400, sched_process_free, .pid = 12);
    /* 10 and 13 sleep throughout, 12 is now another task, and 14 never leaves its CPU. */
    ADD(0, 8000, sched_waking, .pid = 11);
    ADD(0, 8000, sched_wakeup_new, .pid = 12);
    end(fixture, 9000);
    ASSERT_LINES("sched_task_", 4);
    ASSERT_LINES("7.0+] sched_task_affinity.*pid = 11, .*\"new\", cpus = \"1\"", 1);
    ASSERT_LINES("7.0+] sched_task_cgroup.*pid = 11, .*\"new\", cgroup = 6", 1);
    ASSERT_LINES("7.0+] sched_task_cgroup.*cpu_id = 1 .*tid = 14 .*cgroup = 5", 1);
    ASSERT_LINES("7.0+] sched_cgroup_name.*moved", 1);
}

static void test_losses(Fixture *fixture, gconstpointer options)
{
    ADD(0, 1100, cpu_frequency, 1000, 0);
    ADD(0, 1100, sched_cgroup_name, 6, 1, "lasting");
    fixture->lost[1] = 100;
    ADD(1, 2000, softirq_entry, 1);
    ADD(1, 7500, softirq_entry, 1);
    fixture->lost[1] = 103;
    ADD(1, 8000, softirq_entry, 1);
    end(fixture, 9000);
    g_assert_cmpuint(count(fixture->err, "discarded"), ==, 1);
    g_assert_nonnull(strstr(fixture->err, "3 events between [7.500000000] and [8.000000000]"));
    ASSERT_LINES("cpu_frequency", 0);
    ASSERT_LINES("lasting", 1);
}

static void test_wait(Fixture *fixture, gconstpointer options)
{
    const TsTaskName victim = {5, 5, {"victim"}};
    for (guint64 ms = 1000; ms < 9000; ms += 100)
        ADD(0, ms, softirq_entry, 1);
    judge(fixture, 4000, (TsTaskWait){{6, 6, {"other"}}, 2000 * MS, 3000 * MS});
    g_assert_cmpint(ts_keeping_progress(fixture->keeping, fixture->lost).state, ==,
                    TS_RECORDING_AWAITS_TRIGGER);
    /* The reader is late, but nothing is dropped that a wait may yet ask for. */
    ts_keeping_catch_up(fixture->keeping, 9000 * MS);
    judge(fixture, 9000, (TsTaskWait){{7, 7, {"vicar"}}, 6000 * MS, 6500 * MS});
    judge(fixture, 9000, (TsTaskWait){victim, 5000 * MS});
    g_assert_false(ts_keeping_is_done(fixture->keeping, 6099 * MS));
    g_assert_true(ts_keeping_is_done(fixture->keeping, 6100 * MS));
    judge(fixture, 9000, (TsTaskWait){victim, 5000 * MS, 5300 * MS});
    g_assert_false(ts_keeping_is_done(fixture->keeping, 5399 * MS));
    g_assert_true(ts_keeping_is_done(fixture->keeping, 5400 * MS));
    end(fixture, 9000);
    g_assert_true(g_str_has_prefix(fixture->out, "[3.100000000]"));
    ASSERT_LINES("stop_on_wait.*\"victim\", begin_ns = 5000000000, end_ns = 5300000000, limit_ns = 100000000",
                 1);
}

static void test_marker_outlasts_a_flood(Fixture *fixture, gconstpointer options)
{
    ADD(0, 1100, tracing_mark_write, "missed nothing");
    g_assert_false(ts_keeping_is_done(fixture->keeping, 9000 * MS));
    ADD(0, 2000, tracing_mark_write, "frame missed");
    while (!ts_keeping_is_done(fixture->keeping, 2001 * MS))
        ADD(0, 2001, sched_process_exec, "long");
    g_assert_cmpuint(held_bytes(fixture), <, 1100 << 10);
    end(fixture, 2001);
    ASSERT_LINES("tracing_mark_write.*frame missed", 1);
    ASSERT_LINES("stop_on_marker.*time_ns = 2000000000.*frame missed", 1);
}

static void test_trigger_without_ring(Fixture *fixture, gconstpointer options)
{
    ADD(0, 1100, softirq_entry, 1);
    judge(fixture, 9000, (TsTaskWait){{5, 5, {"any"}}, 8000 * MS, .cpu = 1});
    g_assert_true(ts_keeping_is_done(fixture->keeping, 9100 * MS));
    end(fixture, 9100);
    ASSERT_LINES("1.10+] softirq_entry", 1);
    ASSERT_LINES("stop_on_wait.*cpu_id = 1 .*end_ns = 0", 1);
}

static void test_trigger_that_never_fires(Fixture *fixture, gconstpointer options)
{
    ADD(0, 1100, softirq_entry, 1);
    end(fixture, 2000);
    ASSERT_LINES("stop_on", 0);
    g_assert_cmpstr(warnings->str, ==, "The recording ended before its trigger fired.");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/keeping/long-run", Fixture, "--last=2s", set_up, test_long_run, tear_down);
    g_test_add("/keeping/memory-bound", Fixture, "--last=2s --memory=1", set_up, test_memory_bound, tear_down);
    g_test_add("/keeping/values-of-cpus", Fixture, "--last=2s", set_up, test_values_of_cpus, tear_down);
    g_test_add("/keeping/values-of-tasks", Fixture, "--last=2s", set_up, test_values_of_tasks, tear_down);
    g_test_add("/keeping/losses", Fixture, "--last=2s", set_up, test_losses, tear_down);
    g_test_add("/keeping/wait", Fixture, "--last=2s --stop-if-wait=100ms --comm=vic*", set_up, test_wait,
               tear_down);
    g_test_add("/keeping/marker-outlasts-a-flood", Fixture, "--last=2s --memory=1 --stop-on-marker=*missed",
               set_up, test_marker_outlasts_a_flood, tear_down);
    g_test_add("/keeping/trigger-without-ring", Fixture, "--stop-if-wait=100ms", set_up,
               test_trigger_without_ring, tear_down);
    g_test_add("/keeping/trigger-that-never-fires", Fixture, "--stop-if-wait=100ms", set_up,
               test_trigger_that_never_fires, tear_down);
    return g_test_run();
}
