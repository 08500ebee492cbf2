#include "analyses/pelt/families.h"

#include "analyses/pelt/recorded.h"

#define INTERVALS "balance_interval"

const TsFamily ts_families[] = {
    {"util_avg", NULL, TS_TOPIC_PELT, TS_FULL_CAPACITY, "util_avg"},
    {"runnable_avg", NULL, TS_TOPIC_PELT, TS_FULL_CAPACITY, "runnable_avg"},
    {"load_avg", NULL, TS_TOPIC_PELT, TS_FULL_CAPACITY, "load_avg"},
    {"util_est", NULL, TS_TOPIC_PELT, TS_FULL_CAPACITY, "util_est|util_est_ewma"},
    {"uclamp", NULL, TS_TOPIC_PELT, TS_FULL_CAPACITY, "uclamped_avg|uclamp_min|uclamp_max"},
    {"other_classes", N_("RT, DL and IRQ"), TS_TOPIC_PELT, TS_FULL_CAPACITY,
     "util_avg_rt|util_avg_dl|util_avg_irq"},
    {"thermal", N_("Thermal pressure"), TS_TOPIC_PELT, TS_FULL_CAPACITY, "load_avg_thermal"},
    {"capacity", N_("Capacity"), TS_TOPIC_PELT, TS_FULL_CAPACITY, "capacity|capacity_curr|capacity_orig"},
    {"nr_running", NULL, TS_TOPIC_RUN_QUEUES, 2, "nr_running"},
    {"overloaded", N_("Overloaded"), TS_TOPIC_BALANCE, 1, "overloaded"},
    {"overutilized", N_("Overutilized"), TS_TOPIC_BALANCE, 1, "overutilized"},
    {"misfit", N_("Misfit load"), TS_TOPIC_BALANCE, TS_FULL_CAPACITY, "misfit_task_load"},
    {INTERVALS, N_("Balance interval (ms)"), TS_TOPIC_BALANCE, 1, INTERVALS},
    {NULL},
};

TsFamily ts_signal_family(const TsSignal *signal)
{
    if (signal->subject.cgroup) {
        g_autofree char *lane = g_strconcat("cgroup_", signal->name, NULL);
        return (TsFamily){g_intern_string(lane), NULL, N_("Cgroups"), TS_FULL_CAPACITY, signal->name};
    }
    const char *name = g_str_has_prefix(signal->name, INTERVALS) ? INTERVALS : signal->name;
    for (const TsFamily *family = ts_families; family->lane; family++) {
        if (ts_spellings_contain(family->signals, name))
            return *family;
    }
    return (TsFamily){g_intern_string(name), NULL, N_("Other signals"), 1, name};
}

char *ts_stray_lane_prefix(TsTrace *trace, TsSubject subject)
{
    if (subject.tid != TS_NO_PID && subject.task == TS_NO_TASK)
        return g_strdup_printf("tid%d_", subject.tid);
    if (subject.cpu != TS_NO_CPU && subject.cpu >= ts_trace_schedule(trace)->n_cpus)
        return g_strdup_printf("cpu%u_", subject.cpu);
    return NULL;
}

gboolean ts_signals_have_pelt(const TsSignalSet *set)
{
    for (guint i = 0; i < set->signals->len; i++) {
        if (g_str_equal(ts_signal_family(set->signals->pdata[i]).topic, TS_TOPIC_PELT))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_pelt(const TsNeed *need, TsTrace *trace)
{
    return ts_signals_have_pelt(ts_recorded_signals(trace, NULL, NULL));
}

const TsNeed ts_need_pelt = {
    .title = N_("PELT"),
    .events = "sched_pelt_cfs, sched_pelt_se",
    .spellings = "sched_pelt_cfs|sched_pelt_se",
    .is_met = has_pelt,
    .command = TS_RECORD_COMMAND,
    .signals = "pelt,task-pelt",
};
