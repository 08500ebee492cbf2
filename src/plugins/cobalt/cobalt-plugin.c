/* Xenomai's Cobalt core, which schedules its threads above Linux. */
#include "cobalt.h"

#define RESUME_EVENT "cobalt_thread_resume"
#define EXPIRY_EVENT "cobalt_timer_expire"
#define SUBJECT "pid", "thread", "name|thread_name"

enum {
    STATE_SUSP = 0x1,
    STATE_PEND = 0x2,
    STATE_DELAY = 0x4,
    STATE_DORMANT = 0x10,
    STATE_ZOMBIE = 0x20,
    STATE_RELAX = 0x80,
    STATE_HELD = 0x200,
    STATE_BOOST = 0x400,
    STATE_WEAK = 0x20000,
    STATE_DBGSTOP = 0x400000,
};

static void *begin(Analysis *analysis)
{
    Cobalt *cobalt = g_new(Cobalt, 1);
    *cobalt = (Cobalt){
        .tick_delay_unit = find_delay_unit(analysis->trace),
        .handles = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    };
    return cobalt;
}

static void end(Analysis *analysis)
{
    g_autofree Cobalt *cobalt = g_steal_pointer(&analysis->own);
    g_hash_table_unref(cobalt->handles);
}

static const TsPluginRule rules[] = {
    {TICK_EVENT, on_tick_shot, {TICK_FIELDS}},
    {"cobalt_timer_start", on_timer_start, {TIMER_START_FIELDS}},
    {EXPIRY_EVENT, on_timer_expire, {"timer"}},
    {COBALT_PARAM_EVENTS, on_request, {PARAM_FIELDS}},
    {0},
};

static const char *relax_finding(gint64 reason, guint count)
{
    switch (reason) {
    case REASON_SYSCALL:
        return ngettext("%s left primary mode for a system call",
                        "%s left primary mode %u times for a system call", count);
    case REASON_FAULT:
        return ngettext("%s left primary mode on a fault", "%s left primary mode %u times on a fault", count);
    default:
        return ngettext("%s left primary mode", "%s left primary mode %u times", count);
    }
}

static const char *const usual[] = {N_("Primary mode"), OOB_USUAL_LABELS, NULL};

const Dialect dialect = {
    .core = "Cobalt",
    .events =
        {
            [ON_SWITCH] = {SWITCH_EVENT,
                           {"prev_pid", "prev", "prev_name", "next_pid", "next", "next_name", "prev_state",
                            "prev_prio", "next_prio"}},
            [ON_SUSPEND] = {"cobalt_thread_suspend", {SUBJECT, "mask"}},
            [ON_RESUME] = {RESUME_EVENT, {SUBJECT, "mask"}},
            [ON_PRIORITY] = {"cobalt_thread_set_current_prio", {SUBJECT, "cprio|prio"}},
            [ON_MIGRATE] = {"cobalt_thread_migrate_passive", {SUBJECT, "cpu"}},
            [ON_MAP] = {"cobalt_shadow_map", {SUBJECT, "prio"}},
            [ON_UNMAP] = {"cobalt_shadow_unmap"},
            [ON_OWN_EVENT] = {"cobalt_shadow_*|" COBALT_PARAM_EVENTS},
            [ON_RELAX] = {"cobalt_shadow_gorelax", {"reason"}},
            [ON_RELAXED] = {"cobalt_shadow_relaxed"},
            [ON_HARDENED] = {"cobalt_shadow_hardened"},
            [ON_IN_BAND] = {"cobalt_shadow_relaxed|cobalt_shadow_gohard|cobalt_root_sysentry"},
            [ON_FAULT] = {"cobalt_thread_fault", {"ip", "type"}},
            [ON_CALL] = {"cobalt_head_sysentry", {"nr|syscall"}},
            [ON_RETURN] = {"cobalt_head_sysexit|cobalt_root_sysexit", {"result"}},
            [ON_LOCK] = {"cobalt_synch_acquire"},
            [ON_OUTER_ENTRY] = {"irq_pipeline_entry|cobalt_irq_entry|cobalt_clock_entry"},
            [ON_OUTER_EXIT] = {"irq_pipeline_exit|cobalt_irq_exit|cobalt_clock_exit"},
            [ON_TIMER_EXPIRY] = {EXPIRY_EVENT},
        },
    .states =
        {
            .pending = STATE_PEND,
            .delayed = STATE_DELAY,
            .held = STATE_HELD,
            .stopped = STATE_SUSP | STATE_DORMANT | STATE_DBGSTOP,
            .in_band = STATE_RELAX,
            .zombie = STATE_ZOMBIE,
            .boosted = STATE_BOOST,
            .weak = STATE_WEAK,
        },
    .reason_words = {"undefined", "signal", "syscall", "fault"},
    /* libcobalt relaxes a new thread twice; one more leaves room for the thread's own set-up. */
    .start_up_relaxes = 3,
    .tp_policy = COBALT_POLICY_TP,
    .quota_policy = COBALT_POLICY_QUOTA,
    .weak_policy = COBALT_POLICY_WEAK,
    .find_identities = find_identities,
    .identify = identify,
    .begin = begin,
    .rules = rules,
    .end = end,
    .words = {.out_of_band = N_("Primary mode"), .in_band = N_("Secondary mode")},
    .relax_finding = relax_finding,
    .lanes =
        {
            .mode = {"cobalt-mode", N_("Mode"), TS_PLUGIN_LANE_SLICES, usual},
            .waits = {"cobalt-wait", N_("Waits"), TS_PLUGIN_LANE_SLICES, usual},
            .in_linux = {"cobalt-linux", N_("In Linux"), TS_PLUGIN_LANE_SLICES, usual},
            .relaxes = {"cobalt-relaxes", N_("Unexpected relaxes"), TS_PLUGIN_LANE_INSTANTS},
            .boosts = {"cobalt-boosts", N_("Boosts"), TS_PLUGIN_LANE_SLICES},
            .overruns = {"cobalt-overruns", N_("Overruns"), TS_PLUGIN_LANE_INSTANTS},
        },
    .reports =
        {
            .threads = {"cobalt-threads", N_("Threads"),
                        N_("Each Cobalt thread’s out-of-band time, relaxes, overruns and worst wait"),
                        oob_thread_columns, oob_list_threads},
            .relaxes = {"cobalt-relaxes", N_("Relaxes"),
                        N_("Each fall of a Cobalt thread to Linux, the unexpected ones first"),
                        oob_relax_columns, oob_list_relaxes},
            .cycles = {"cobalt-cycles", N_("Cycles"),
                       N_("Each cycle of Cobalt’s periodic threads, the worst first"), oob_cycle_columns,
                       oob_list_cycles},
            .boosts = {"cobalt-boosts", N_("Boosts"),
                       N_("Priority inheritance under Cobalt, with owner and waiter"), oob_boost_columns,
                       oob_list_boosts},
            .throttles = {"cobalt-throttles", N_("Throttling"),
                          N_("When a Cobalt thread’s window, quota or budget kept it from running"),
                          oob_throttle_columns, oob_list_throttles},
            .params = {"cobalt-params", N_("Parameters"),
                       N_("Each Cobalt scheduling policy that was set or read, with its parameters"),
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

const TsPlugin ts_plugin = {
    .abi = TS_PLUGIN_ABI,
    .revision = TS_PLUGIN_REVISION,
    .title = "Cobalt",
    .description = N_("Xenomai 3: out-of-band threads, relaxes, cycles and scheduling parameters"),
    .text_domain = GETTEXT_PACKAGE,
    .events = "cobalt_*",
    .record_command = "sudo trace-cmd record -e 'cobalt_*' -e sched -e irq sleep 5",
    .start = oob_start,
    .printers = printers,
    .switch_events = SWITCH_EVENT,
    .wake_events = RESUME_EVENT,
    .begin_schedule = oob_begin_schedule,
    .schedule_rules = oob_schedule_rules,
    .end_schedule = oob_end_schedule,
    .analyse = oob_analyse,
    .free_analysis = oob_free_analysis,
    .reports = reports,
    .conclude = oob_conclude,
};
