/* Where reports and lanes stand. Those that name no place come after these, and reports then go by name. */
#pragma once

#include <glib.h>

typedef enum {
    TS_REPORT_OVERVIEW = G_MININT,
    TS_REPORT_TASKS,
    TS_REPORT_TASK_CPUS,
    TS_REPORT_CPUS,
    TS_REPORT_MIGRATIONS,
    TS_REPORT_IDLE,
    TS_REPORT_FREQUENCIES,
    TS_REPORT_LATENCY,
    TS_REPORT_WAITS,
    TS_REPORT_WAKEUPS,
    TS_REPORT_EXPLAIN,
    TS_REPORT_THROTTLES,
    TS_REPORT_PATH,
    TS_REPORT_INHERITANCE,
    TS_REPORT_SLICES,
    TS_REPORT_CYCLES,
    TS_REPORT_SLEEPS,
    TS_REPORT_WAKERS,
    TS_REPORT_IRQS,
    TS_REPORT_IRQ_LOG,
    TS_REPORT_SIGNALS,
    TS_REPORT_SAMPLES,
    TS_REPORT_BALANCE,
    TS_REPORT_PASSES,
    TS_REPORT_IPIS,
    TS_REPORT_WASTED,
    TS_REPORT_FIRST_PLUGIN = 1, /* each further one counts up */
} TsReportOrder;

/* Under the lanes' owner. */
typedef enum {
    TS_LANES_PLUGINS = G_MININT,
    TS_LANES_PRIORITY,
    TS_LANES_WASTED,
    TS_LANES_PELT,
    TS_LANES_DERIVED_LENGTH,
    TS_LANES_BALANCE,
    TS_LANES_INTERRUPTS,
    TS_LANES_MARKERS,
    TS_LANES_PLOTS,
    TS_LANES_POWER,
} TsLaneOrder;
