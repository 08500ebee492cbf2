/* Xenomai's Cobalt core, which schedules its threads above Linux. */
#include "analysis.h"

const TsPluginHost *host;

static void start(const TsPluginHost *functions)
{
    host = functions;
}

static const TsPluginReport *const reports[] = {
    &threads_report, &relaxes_report, &cycles_report, &boosts_report, &throttles_report, &params_report, NULL,
};

const TsPlugin ts_plugin = {
    .abi = TS_PLUGIN_ABI,
    .revision = TS_PLUGIN_REVISION,
    .title = "Cobalt",
    .description = N_("Xenomai 3: out-of-band threads, relaxes, cycles and scheduling parameters"),
    .text_domain = GETTEXT_PACKAGE,
    .events = "cobalt_*",
    .record_command = "sudo trace-cmd record -e 'cobalt_*' -e sched -e irq sleep 5",
    .start = start,
    .printers = printers,
    .switch_events = SWITCH_EVENT,
    .wake_events = RESUME_EVENT,
    .begin_schedule = begin_schedule,
    .schedule_rules = schedule_rules,
    .end_schedule = end_schedule,
    .analyse = analyse,
    .free_analysis = free_analysis,
    .reports = reports,
};
