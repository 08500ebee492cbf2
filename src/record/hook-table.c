#include "record/hook-table.h"

#define HAS(name) [TS_EVENT_##name] = TRUE
#define NAMESAKE(name) #name, TS_EVENT_##name /* a program that is named after its event */
#define TASK_SAMPLES HAS(sched_task_affinity), HAS(sched_task_cgroup), HAS(sched_cgroup_name)
#define BALANCER_STATE HAS(sched_overloaded), HAS(sched_overutilized), HAS(sched_misfit)
#define PHASE(phase) \
    {"phase_entry", TS_EVENT_sched_balance_entry}, {"phase_exit", TS_EVENT_sched_balance_exit}, TS_PHASE_##phase

/* On other processors it is missing. */
#ifdef __aarch64__
#define FUTEX_CALL "__arm64_sys_futex"
#else
#define FUTEX_CALL "__x64_sys_futex"
#endif

const TsTracepointHook ts_tracepoint_hooks[] = {
    {TS_GROUP_ALWAYS, "sched_switch", TS_EVENT_sched_switch, .samples = {{TASK_SAMPLES, HAS(sched_cpu_owner)}}},
    {TS_GROUP_ALWAYS, "sched_waking", TS_EVENT_sched_waking, .samples = {{TASK_SAMPLES}}},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_wakeup)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_wakeup_new)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_migrate_task)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_fork)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_exec)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_exit)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_free)},
    {TS_GROUP_ALWAYS, NAMESAKE(task_rename)},
    {TS_GROUP_ALWAYS, NAMESAKE(cpuhp_enter)},
    {TS_GROUP_ALWAYS, "cgroup_attach_task", TS_EVENT_sched_cgroup_move, .is_optional = TRUE},
    {TS_GROUP_IRQ, NAMESAKE(irq_handler_entry)},
    {TS_GROUP_IRQ, NAMESAKE(irq_handler_exit)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_raise)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_entry)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_exit)},
#ifdef __x86_64__
    {TS_GROUP_IRQ, NAMESAKE(local_timer_entry)},
    {TS_GROUP_IRQ, NAMESAKE(local_timer_exit)},
    {TS_GROUP_IRQ, NAMESAKE(reschedule_entry)},
    {TS_GROUP_IRQ, NAMESAKE(reschedule_exit)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_entry)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_exit)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_single_entry)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_single_exit)},
    {TS_GROUP_IRQ, NAMESAKE(irq_work_entry)},
    {TS_GROUP_IRQ, NAMESAKE(irq_work_exit)},
#endif
    {TS_GROUP_POWER, NAMESAKE(cpu_frequency)},
    {TS_GROUP_POWER, NAMESAKE(cpu_idle)},
    {TS_GROUP_POWER, NAMESAKE(cpu_idle_miss)},
    {TS_GROUP_PELT, "pelt_cfs_tp", TS_EVENT_sched_pelt_cfs},
    {TS_GROUP_PELT, "pelt_rt_tp", TS_EVENT_sched_pelt_rt},
    {TS_GROUP_PELT, "pelt_dl_tp", TS_EVENT_sched_pelt_dl},
    {TS_GROUP_PELT, "pelt_irq_tp", TS_EVENT_sched_pelt_irq, .rq_members = {"avg_irq"}},
    {TS_GROUP_PELT,
     "pelt_hw_tp",
     TS_EVENT_sched_pelt_thermal,
     {"pelt_hw_tp", "pelt_thermal_tp"},
     {"avg_hw", "avg_thermal"}},
    {TS_GROUP_PELT, "sched_util_est_cfs_tp", TS_EVENT_sched_util_est_cfs},
    {TS_GROUP_PELT, "uclamp_cfs", TS_EVENT_uclamp_util_cfs, {"pelt_cfs_tp"}, {"uclamp"}},
    {TS_GROUP_PELT, "sched_cpu_capacity_tp", TS_EVENT_sched_cpu_capacity},
    {TS_GROUP_TASK_PELT, "pelt_se_tp", TS_EVENT_sched_pelt_se},
    {TS_GROUP_TASK_PELT, "sched_util_est_se_tp", TS_EVENT_sched_util_est_se},
    {TS_GROUP_TASK_PELT, "uclamp_se", TS_EVENT_uclamp_util_se, {"pelt_se_tp"}, {"uclamp"}},
    {TS_GROUP_NR_RUNNING, "sched_update_nr_running_tp", TS_EVENT_sched_update_nr_running},
    {TS_GROUP_BALANCE, "sched_overutilized_tp", TS_EVENT_sched_overutilized},
    {TS_GROUP_IPI, NAMESAKE(ipi_send_cpu)},
    {TS_GROUP_IPI, NAMESAKE(ipi_send_cpumask)},
    {TS_GROUP_TIMERS, NAMESAKE(hrtimer_start)},
    {TS_GROUP_TIMERS, NAMESAKE(hrtimer_cancel)},
    {TS_GROUP_TIMERS, NAMESAKE(hrtimer_expire_entry)},
    {TS_GROUP_TIMERS, NAMESAKE(hrtimer_expire_exit)},
    {TS_GROUP_TIMERS, NAMESAKE(timer_expire_entry)},
    {TS_GROUP_TIMERS, NAMESAKE(timer_expire_exit)},
    {TS_GROUP_BLOCK, NAMESAKE(block_rq_issue)},
    {TS_GROUP_BLOCK, NAMESAKE(block_rq_complete)},
    {TS_GROUP_WORKQUEUE, NAMESAKE(workqueue_queue_work)},
    {TS_GROUP_WORKQUEUE, NAMESAKE(workqueue_execute_start)},
    {TS_GROUP_WORKQUEUE, NAMESAKE(workqueue_execute_end)},
    {TS_GROUP_LOCKS, NAMESAKE(sched_pi_setprio)},
    {TS_GROUP_LOCKS, NAMESAKE(contention_begin), .skips_lose_nothing = TRUE},
    {TS_GROUP_LOCKS, NAMESAKE(contention_end), .skips_lose_nothing = TRUE},
    {0},
};

const TsFunctionHook ts_function_hooks[] = {
    {TS_GROUP_ALWAYS,
     {"throttle_cfs_rq", "unthrottle_cfs_rq"},
     {{NAMESAKE(throttle_cfs_rq)}, {NAMESAKE(unthrottle_cfs_rq)}}},
    {TS_GROUP_LOCKS,
     {FUTEX_CALL, FUTEX_CALL},
     {{"futex_entry", TS_EVENT_sys_enter_futex}, {"futex_exit", TS_EVENT_sys_exit_futex}}},
    {0},
};

/* Stable kernels take renames too, so names are tried and versions are not asked. */
const TsProbeHook ts_probe_hooks[] = {
    {TS_GROUP_MARKERS,
     "vfs_write",
     {"vfs_write"},
     {"write", TS_EVENT_tracing_mark_write},
     .cookie = TS_CALL_WRITE},
    {TS_GROUP_MARKERS,
     "vfs_writev",
     {"vfs_writev"},
     {"write", TS_EVENT_tracing_mark_write},
     .cookie = TS_CALL_WRITEV},
    {TS_GROUP_BALANCE,
     "nohz_idle_balance",
     {"_nohz_idle_balance"},
     PHASE(NOHZ_IDLE_BALANCE),
     .takes_clone = TRUE},
    {TS_GROUP_BALANCE,
     "run_rebalance_domains",
     {"sched_balance_softirq", "run_rebalance_domains"},
     PHASE(RUN_REBALANCE_DOMAINS),
     .takes_clone = TRUE,
     .is_softirq = TRUE},
    {TS_GROUP_BALANCE,
     "rebalance_domains",
     {"sched_balance_domains", "rebalance_domains"},
     PHASE(REBALANCE_DOMAINS),
     .samples = {{BALANCER_STATE, HAS(sched_balance_interval)}}},
    {TS_GROUP_BALANCE, "balance_fair", {"balance_fair"}, PHASE(BALANCE_FAIR), .takes_clone = TRUE},
    {TS_GROUP_BALANCE,
     "pick_next_task_fair",
     {"pick_next_task_fair"},
     PHASE(PICK_NEXT_TASK_FAIR),
     .takes_clone = TRUE},
    {TS_GROUP_BALANCE,
     "newidle_balance",
     {"sched_balance_newidle", "newidle_balance"},
     PHASE(NEWIDLE_BALANCE),
     .takes_clone = TRUE},
    {TS_GROUP_BALANCE,
     "load_balance",
     {"sched_balance_rq", "load_balance"},
     PHASE(LOAD_BALANCE),
     .samples = {{BALANCER_STATE}}},
    {TS_GROUP_BALANCE,
     "find_busiest_group",
     {"sched_balance_find_src_group", "find_busiest_group"},
     .exit = {"busiest_group", TS_EVENT_sched_balance_group}},
    {TS_GROUP_BALANCE,
     "can_migrate_task",
     {"can_migrate_task"},
     {"question", TS_EVENT_sched_balance_task},
     {"verdict", TS_EVENT_sched_balance_task}},
    {0},
};

TsSignalGroups ts_groups_of_events(const TsEventSet *events)
{
    TsSignalGroups groups = 0;
    for (const TsTracepointHook *each = ts_tracepoint_hooks; each->group; each++)
        groups |= events->has[each->event] ? each->group : 0;
    for (const TsFunctionHook *each = ts_function_hooks; each->group; each++)
        groups |= events->has[each->programs[0].event] ? each->group : 0;
    for (const TsProbeHook *each = ts_probe_hooks; each->group; each++)
        groups |= events->has[each->entry.program ? each->entry.event : each->exit.event] ? each->group : 0;
    return groups;
}
