/* What the trace can tell: the one answer to whether it saw a CPU at a time. Every analysis asks it. */
#pragma once

#include "store/store.h"

#define TS_NO_TIME G_MININT64
#define TS_EVERY_BUFFER G_MAXUINT32

/* A time in which the trace does not show a CPU. */
typedef struct {
    gint64 begin;
    gint64 end;     /* equal to `begin` if events are missing at a moment */
    guint32 buffer; /* or TS_EVERY_BUFFER */
    guint16 cpu;    /* TS_NO_CPU: every one. An untraced one may lie past the trace's n_cpus */
    guint16 cause;  /* TsGapCause */
} TsGap;

/* Whether things may have happened unseen. In the other gaps, the CPU did nothing that is traced. */
static inline gboolean ts_gap_hides_events(TsGapCause cause)
{
    return cause != TS_GAP_SILENT && cause != TS_GAP_OFFLINE && cause != TS_GAP_SUSPENDED;
}

typedef struct TsCoverage TsCoverage;

/* Takes those of `gaps` (TsGap, by begin) that are in a buffer with an event of a wanted class; `is_wanted` is
 * indexed by class. An analysis calls ts_trace_coverage() instead. */
TsCoverage *ts_coverage_new(const TsStore *store, const GArray *gaps, const gboolean *is_wanted);

/* A copy that lacks the gaps of one cause. */
TsCoverage *ts_coverage_without(const TsCoverage *coverage, TsGapCause cause);
void ts_coverage_free(TsCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCoverage, ts_coverage_free)

/* The first moment from `from` to `to` at which `cpu` is in a gap of any cause; else TS_NO_TIME. For TS_NO_CPU,
 * the first at which any CPU hides events or the machine is suspended. An untraced CPU makes that `from`
 * throughout, so ask for the CPUs that matter where the trace tells which they are. */
gint64 ts_coverage_first_gap(const TsCoverage *coverage, guint cpu, gint64 from, gint64 to);

/* The same for only the gaps that hide events. */
gint64 ts_coverage_first_unseen(const TsCoverage *coverage, guint cpu, gint64 from, gint64 to);

/* The first moment from `time` on at which `cpu` is in no gap. It may be the trace's end. */
gint64 ts_coverage_resumes(const TsCoverage *coverage, guint cpu, gint64 time);

/* How much of a range `cpu` is in no gap. */
gint64 ts_coverage_covered_ns(const TsCoverage *coverage, guint cpu, gint64 begin, gint64 end);

/* How much of it `cpu` hides events. */
gint64 ts_coverage_unseen_ns(const TsCoverage *coverage, guint cpu, gint64 begin, gint64 end);

/* The untraced CPUs that the file does not count, and that only the events of others name. */
guint ts_coverage_count_unlisted(const TsCoverage *coverage);

/* The TsGaps that it took, by begin. They may overlap. */
const GArray *ts_coverage_gaps(const TsCoverage *coverage);

static inline gboolean ts_coverage_is_whole(const TsCoverage *coverage, guint cpu, gint64 from, gint64 to)
{
    return ts_coverage_first_gap(coverage, cpu, from, to) == TS_NO_TIME;
}
