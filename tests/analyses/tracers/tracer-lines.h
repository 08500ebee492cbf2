/* Lines of the latency tracers on CPU 0, and what their tests share. */
#pragma once

#include "support/lines.h"
#include "support/reports.h"

#define SAMPLE(task, time, number, context, ns) \
    TS_HEAD(task, 0, "d.h1.", time) "#" #number " context " context " timer_latency " #ns " ns\n"
#define NOISE(task, flags, time, what, start, ns) \
    TS_HEAD(task, 0, flags, time) what " start " #start " duration " #ns " ns\n"
#define DETOUR(time, start, ns, interference) \
    TS_HEAD("osnoise/0-9", 0, ".....", time)  \
    "sample_threshold: start " #start " duration " #ns " ns interference " #interference "\n"
#define PERIOD(time, us, noise, longest) \
    TS_HEAD("osnoise/0-9", 0, ".....", time) #us " " #noise " 99.00000 " #longest " 0 0 1 0 0\n"

static inline const char *first_finding(TsTrace *trace)
{
    return ts_test_string(ts_test_row_at(ts_test_where(ts_test_report(trace, "overview"), "kind=finding"), 0),
                          "text");
}
