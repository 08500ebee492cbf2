/* Xenomai 4's EVL core, which schedules its threads above Linux. */
#include "evl.h"

#define STAGE_EVENTS "evl_switch_inband|evl_switched_inband|evl_switch_oob|evl_switched_oob"

static void *begin(Analysis *analysis)
{
    const gint32 n_cpus = host->facts(analysis->trace)->n_cpus;
    Evl *evl = g_new(Evl, 1);
    *evl = (Evl){.cpus = g_new(EvlCpu, n_cpus), .timer_kinds = find_timer_kinds(analysis->trace)};
    for (gint32 i = 0; i < n_cpus; i++)
        evl->cpus[i] = (EvlCpu){.setter = NO_ID, .sleeper = NO_ID};
    analysis->knows_misses = analysis->has_switches && host->has_event(analysis->trace, "evl_sleep_on", NULL) &&
                             host->has_event(analysis->trace, RETURN_EVENTS, NULL);
    return evl;
}

static void end(Analysis *analysis)
{
    g_autofree Evl *evl = g_steal_pointer(&analysis->own);
    g_hash_table_unref(evl->timer_kinds);
    g_free(evl->cpus);
    report_latency_peak(analysis->trace);
}

static const TsPluginRule rules[] = {
    {SHOT_EVENT, on_timer_shot, {SHOT_FIELDS}},
    {"evl_timer_start", on_timer_start, {TIMER_FIELDS, "value", "interval"}},
    {EXPIRY_EVENT, on_timer_expire, {TIMER_FIELDS}},
    {"evl_sleep_on", on_sleep, {SLEEP_FIELDS}},
    {"evl_timer_start|evl_schedule|" SWITCH_EVENT, on_sleep_begun},
    {RETURN_EVENTS, on_sleep_return, {"result"}},
    {"evl_schedule", on_schedule},
    {"evl_pick_thread|evl_mutex_*|" SWITCH_EVENT "|" ATTRS_EVENTS "|" RETURN_EVENTS, on_picked},
    {ATTRS_EVENTS, on_attrs, {ATTRS_FIELDS}},
    {PRIORITY_EVENT, on_new_priority, {SUBJECT}},
    {CALL_EVENTS, on_new_call},
    {0},
};

static const char *relax_finding(gint64 reason, guint count)
{
    switch (reason) {
    case REASON_SYSCALL:
        return ngettext("%s switched in-band for a system call",
                        "%s switched in-band %u times for a system call", count);
    case REASON_FAULT:
        return ngettext("%s switched in-band on a fault", "%s switched in-band %u times on a fault", count);
    case REASON_SIGNAL:
        return ngettext("%s switched in-band for a signal", "%s switched in-band %u times for a signal", count);
    default:
        return ngettext("%s switched in-band", "%s switched in-band %u times", count);
    }
}

static const char *const usual[] = {N_("Out of band"), OOB_USUAL_LABELS, NULL};

const Dialect dialect = {
    .core = "EVL",
    .events =
        {
            [ON_SWITCH] = {SWITCH_EVENT,
                           {"prev_pid", "prev", "prev_name", "next_pid", "next", "next_name", "prev_state",
                            "prev_prio", "next_prio"}},
            [ON_SUSPEND] = {"evl_hold_thread", {SUBJECT, "mask"}},
            [ON_RESUME] = {WAKE_EVENT "|evl_release_thread", {SUBJECT, "mask"}},
            [ON_PRIORITY] = {PRIORITY_EVENT, {SUBJECT, "cprio|prio"}},
            [ON_MIGRATE] = {"evl_thread_migrate", {SUBJECT, "cpu"}},
            [ON_MAP] = {"evl_thread_map", {SUBJECT, "prio"}},
            [ON_UNMAP] = {"evl_thread_unmap"},
            [ON_OWN_EVENT] = {STAGE_EVENTS "|evl_thread_map|irq_pipeline_entry|" SHOT_EVENT "|" EXPIRY_EVENT
                                           "|" PEAK_EVENT},
            [ON_RELAX] = {"evl_switch_inband", {"cause"}},
            [ON_RELAXED] = {"evl_switched_inband"},
            [ON_HARDENED] = {"evl_switched_oob"},
            [ON_IN_BAND] = {"evl_switched_inband|evl_switch_oob|evl_inband_sysentry"},
            [ON_FAULT] = {"evl_thread_fault", {"ip", "trapnr"}},
            [ON_CALL] = {"evl_oob_sysentry", {"nr|syscall"}},
            [ON_RETURN] = {RETURN_EVENTS, {"result"}},
            [ON_LOCK] = {"evl_mutex_lock"},
            [ON_OUTER_ENTRY] = {"irq_pipeline_entry"},
            [ON_OUTER_EXIT] = {"irq_pipeline_exit"},
            [ON_TIMER_EXPIRY] = {EXPIRY_EVENT},
        },
    .states =
        {
            .pending = STATE_PEND,
            .delayed = STATE_DELAY | STATE_WAIT,
            .stopped = STATE_SUSP | STATE_DORMANT | STATE_HALT | STATE_PTSYNC,
            .in_band = STATE_INBAND,
            .zombie = STATE_ZOMBIE,
            .boosted = STATE_BOOST,
            .weak = STATE_WEAK,
        },
    .reason_words = {"undefined", "in-band signal", "in-band syscall", "processor exception"},
    /* Attaching takes one. The others leave room for the thread to open its timer and its locks. */
    .start_up_relaxes = 3,
    .logs_idle_resumes = TRUE,
    .tp_policy = EVL_POLICY_TP,
    .quota_policy = EVL_POLICY_QUOTA,
    .weak_policy = EVL_POLICY_WEAK,
    .find_identities = find_identities,
    .identify = identify,
    .is_ceiling = is_ceiling,
    .begin = begin,
    .rules = rules,
    .end = end,
    .words = {.out_of_band = N_("Out of band"), .in_band = N_("In-band")},
    .relax_finding = relax_finding,
    .lanes =
        {
            .mode = {"evl-mode", N_("Stage"), TS_PLUGIN_LANE_SLICES, usual},
            .waits = {"evl-wait", N_("Waits"), TS_PLUGIN_LANE_SLICES, usual},
            .in_linux = {"evl-linux", N_("In Linux"), TS_PLUGIN_LANE_SLICES, usual},
            .relaxes = {"evl-relaxes", N_("Unexpected in-band switches"), TS_PLUGIN_LANE_INSTANTS},
            .boosts = {"evl-boosts", N_("Boosts"), TS_PLUGIN_LANE_SLICES},
            .overruns = {"evl-overruns", N_("Overruns"), TS_PLUGIN_LANE_INSTANTS},
        },
    .reports =
        {
            .threads = {"evl-threads", N_("Threads"),
                        N_("Each EVL thread’s out-of-band time, in-band switches, overruns and worst wait"),
                        oob_thread_columns, oob_list_threads},
            .relaxes = {"evl-relaxes", N_("In-band switches"),
                        N_("Each fall of an EVL thread to Linux, the unexpected ones first"), oob_relax_columns,
                        oob_list_relaxes},
            .cycles = {"evl-cycles", N_("Cycles"), N_("Each cycle of EVL’s periodic threads, the worst first"),
                       oob_cycle_columns, oob_list_cycles},
            .boosts = {"evl-boosts", N_("Boosts"),
                       N_("Priority inheritance and ceilings under EVL, with owner and waiter"),
                       oob_boost_columns, oob_list_boosts},
            .throttles = {"evl-throttles", N_("Throttling"),
                          N_("When an EVL thread’s window or quota kept it from running"), oob_throttle_columns,
                          oob_list_throttles},
            .params = {"evl-params", N_("Parameters"),
                       N_("Each EVL scheduling policy that was set or read, with its attributes"),
                       oob_param_columns, oob_list_params},
        },
};

static const TsPluginReport *const reports[] = {
    &dialect.reports.threads,
    &dialect.reports.relaxes,
    &dialect.reports.cycles,
    &dialect.reports.boosts,
    &dialect.reports.throttles,
    &dialect.reports.params,
    NULL,
};

static void *begin_schedule(TsPluginTrace *trace)
{
    declare_snapshot_gaps(trace);
    return oob_begin_schedule(trace);
}

const TsPlugin ts_plugin = {
    .abi = TS_PLUGIN_ABI,
    .revision = TS_PLUGIN_REVISION,
    .title = "EVL",
    .description = N_("Xenomai 4: out-of-band threads, in-band switches, cycles and latmus’s peaks"),
    .text_domain = GETTEXT_PACKAGE,
    .events = "evl_*",
    .record_command = "sudo trace-cmd record -e evl -e sched -e irq sleep 5",
    .start = oob_start,
    .printers = printers,
    .switch_events = SWITCH_EVENT,
    .wake_events = WAKE_EVENT,
    .begin_schedule = begin_schedule,
    .schedule_rules = oob_schedule_rules,
    .end_schedule = oob_end_schedule,
    .analyse = oob_analyse,
    .free_analysis = oob_free_analysis,
    .reports = reports,
    .conclude = oob_conclude,
    .text_forms = text_forms,
};
