#include "models.h"

#include "model/task-ranking.h"
#include "traces.h"

#define assert_same(field) g_assert_cmpint(found->field, ==, expected->field)
#define assert_same_items(field, n) \
    g_assert_cmpmem(found->field, (n) * sizeof *found->field, expected->field, (n) * sizeof *expected->field)

static void assert_same_spans(const TsSpans *found, const TsSpans *expected)
{
    assert_same(n);
    assert_same_items(times, expected->times ? expected->n + 1 : 0);
    assert_same_items(values, expected->n);
    g_assert_cmpint(ts_test_time_in(found, TS_SPAN_RUN), ==, ts_test_time_in(expected, TS_SPAN_RUN));
}

static void assert_same_counter(const TsCounter *found, const TsCounter *expected)
{
    g_assert_cmpint(!found, ==, !expected);
    if (!found || !expected)
        return;
    assert_same(n);
    assert_same(end);
    assert_same_items(times, expected->n);
    assert_same_items(values, expected->n);
    ts_counter_prepare(found);
}

static void assert_same_task(const TsTask *found, const TsTask *expected)
{
    assert_same(index);
    assert_same(tid);
    assert_same(tgid);
    g_assert_cmpstr(found->name, ==, expected->name);
    assert_same(birth);
    assert_same(death);
    assert_same(earlier_life);
    assert_same(far_life);
    assert_same(prio);
    assert_same(waited_from);
    assert_same_counter(found->prios, expected->prios);
    assert_same_spans(&found->states, &expected->states);
    g_assert_cmpint(!found->foreign, ==, !expected->foreign);
    if (!found->foreign || !expected->foreign)
        return;
    assert_same(foreign->linux_prios.last);
    assert_same_counter(found->foreign->linux_prios.changes, expected->foreign->linux_prios.changes);
    assert_same_spans(&found->foreign->states, &expected->foreign->states);
}

static void assert_same_gaps(const GArray *found, const GArray *expected)
{
    g_assert_cmpmem(found->data, found->len * sizeof(TsGap), expected->data, expected->len * sizeof(TsGap));
}

static void assert_same_local_pids(GHashTable *found, GHashTable *expected)
{
    g_assert_cmpint(found ? (int)g_hash_table_size(found) : -1, ==,
                    expected ? (int)g_hash_table_size(expected) : -1);
    g_autoptr(GList) pids = expected ? g_hash_table_get_keys(expected) : NULL;
    for (const GList *link = pids; link; link = link->next)
        g_assert_true(g_hash_table_contains(found, link->data));
}

static void assert_same_schedule(const TsSchedule *found, const TsSchedule *expected)
{
    assert_same(begin);
    assert_same(end);
    assert_same(kernel_end);
    assert_same(evidence);
    assert_same(n_cpus);
    assert_same(n_tasks);
    assert_same(n_wakeups);
    assert_same(n_unfinished);
    assert_same(n_contradictions);
    for (guint cpu = 0; cpu < expected->n_cpus; cpu++) {
        assert_same_spans(&found->cpus[cpu], &expected->cpus[cpu]);
        g_assert_cmpint(ts_coverage_covered_ns(found->coverage, cpu, found->begin, found->end), ==,
                        ts_coverage_covered_ns(expected->coverage, cpu, expected->begin, expected->end));
    }
    for (guint i = 0; i < expected->n_tasks; i++) {
        const TsTask *task = expected->tasks[i];
        assert_same_task(found->tasks[i], task);
        g_assert_true(ts_schedule_find_task(found, task->tid, task->birth) ==
                      found->tasks[ts_schedule_find_task(expected, task->tid, task->birth)->index]);
    }
    assert_same_items(wakeups, expected->n_wakeups);
    assert_same_items(unfinished, expected->n_unfinished);
    for (guint i = 0; i < expected->n_contradictions; i++) {
        assert_same(contradictions[i].event);
        assert_same(contradictions[i].since);
        assert_same(contradictions[i].running_tid);
        assert_same(contradictions[i].named_tid);
        assert_same(contradictions[i].next_tid);
        assert_same(contradictions[i].is_explained);
    }
    assert_same_gaps(found->gaps, expected->gaps);
    assert_same_gaps(ts_coverage_gaps(found->coverage), ts_coverage_gaps(expected->coverage));
    g_assert_cmpuint(ts_coverage_count_unlisted(found->coverage), ==,
                     ts_coverage_count_unlisted(expected->coverage));
    assert_same_local_pids(found->local_pids, expected->local_pids);
}

static void assert_same_ranking(const TsRanking *found, const TsRanking *expected, guint n_tasks)
{
    assert_same(n_names);
    assert_same_items(names, expected->n_names);
    assert_same_items(order, n_tasks);
    for (guint i = 0; i < n_tasks; i++) {
        assert_same(tasks[i].run_ns);
        assert_same(tasks[i].name);
        assert_same(tasks[i].n_busier_namesakes);
    }
}

void ts_test_assert_same_model(TsTrace *found, TsTrace *expected)
{
    assert_same_schedule(ts_trace_schedule(found), ts_trace_schedule(expected));
    assert_same_ranking(ts_trace_ranking(found), ts_trace_ranking(expected),
                        ts_trace_schedule(expected)->n_tasks);
    g_assert_cmpstrv(ts_trace_warnings(found), ts_trace_warnings(expected));
}
