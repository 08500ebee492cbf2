/* One state at a time: what a CPU ran, what a task did, or one row of nested slices. */
#pragma once

#include <glib.h>

typedef enum {
    TS_SPAN_NONE, /* an idle CPU, or the gap between slices */
    TS_SPAN_UNKNOWN,
    TS_SPAN_RUN,
    TS_SPAN_OPEN_RUN,  /* inferred at an edge of the trace */
    TS_SPAN_WAKING,    /* runnable after a wake-up */
    TS_SPAN_PREEMPTED, /* runnable after losing its CPU */
    TS_SPAN_SLEEP,
    TS_SPAN_BLOCKED, /* uninterruptible */
    TS_N_SPAN_KINDS,
} TsSpanKind;

#define TS_NO_REF ((1U << 26) - 1)
#define TS_NO_SPAN G_MAXUINT

typedef struct {
    guint32 kind : 3;        /* TsSpanKind */
    guint32 foreign : 1;     /* under another scheduler than Linux's */
    guint32 switched_in : 1; /* it starts with a switch, even if the rest of it is unknown */
    guint32 migrated : 1;    /* on a task: that switch was on another CPU than its last */
    /* On a CPU, the task's index. On a task, the CPU that it runs on, waits for or last left. Else
     * TS_NO_REF. It is too narrow for anything that grows with the number of events. */
    guint32 ref : 26;
} TsSpanValue;

typedef struct TsSpanIndex TsSpanIndex;

/* Span i lasts from times[i] to times[i + 1], which may be equal. A zeroed TsSpans is empty. */
typedef struct {
    guint n;
    guint room;
    gint64 *times;
    TsSpanValue *values;
    TsSpanIndex *index;
} TsSpans;

typedef struct {
    gint64 ns[TS_N_SPAN_KINDS]; /* time outside the track is in none of them */
    gint64 foreign_run_ns;      /* the part of the two running kinds that is foreign */
} TsSpanTotals;

typedef struct {
    TsSpanTotals totals;
    guint first; /* the spans that reach into the column are first to last; both TS_NO_SPAN if none does */
    guint last;
    guint longest; /* the one with most time in it, NONE and UNKNOWN apart, or TS_NO_SPAN */
} TsSpanColumn;

static inline gboolean ts_span_is_running(TsSpanValue value)
{
    return value.kind == TS_SPAN_RUN || value.kind == TS_SPAN_OPEN_RUN;
}

/* Of times by kind of span, those of the two running kinds. */
static inline gint64 ts_sum_running(const gint64 ns[TS_N_SPAN_KINDS])
{
    return ns[TS_SPAN_RUN] + ns[TS_SPAN_OPEN_RUN];
}

static inline gboolean ts_span_is_runnable(TsSpanValue value)
{
    return value.kind == TS_SPAN_WAKING || value.kind == TS_SPAN_PREEMPTED;
}

static inline gboolean ts_span_is_asleep(TsSpanValue value)
{
    return value.kind == TS_SPAN_SLEEP || value.kind == TS_SPAN_BLOCKED;
}

static inline gboolean ts_span_is_off_cpu(TsSpanValue value)
{
    return ts_span_is_runnable(value) || ts_span_is_asleep(value);
}

/* Whether the trace stops telling at the end of span `i`, so that it may have gone on. */
static inline gboolean ts_spans_lacks_end(const TsSpans *spans, guint i)
{
    return spans->values[i].kind != TS_SPAN_RUN &&
           (i + 1 == spans->n ||
            (spans->values[i + 1].kind == TS_SPAN_UNKNOWN && !spans->values[i + 1].switched_in));
}

/* The time that span `i` has between `begin` and `end`. */
static inline gint64 ts_spans_overlap(const TsSpans *spans, guint i, gint64 begin, gint64 end)
{
    const gint64 from = MAX(spans->times[i], begin);
    const gint64 to = MIN(spans->times[i + 1], end);
    return to > from ? to - from : 0;
}

/* Makes room for `count` spans in all. Knowing that beforehand spares the copies of growing. */
void ts_spans_reserve(TsSpans *spans, guint count);
void ts_spans_grow(TsSpans *spans);

/* Starts a span, which ends the one before. Times never go back. */
static inline void ts_spans_append(TsSpans *spans, gint64 time, TsSpanValue value)
{
    if (G_UNLIKELY(spans->n == spans->room))
        ts_spans_grow(spans);
    spans->times[spans->n] = time;
    spans->values[spans->n++] = value;
}

/* Makes the rest of span `place - 1` from `time` on a span of its own. Only before the track is closed. */
void ts_spans_insert(TsSpans *spans, guint place, gint64 time, TsSpanValue value);

/* Ends the last span. The track does not change after this. */
void ts_spans_close(TsSpans *spans, gint64 end);
void ts_spans_clear(TsSpans *spans);

/* The span that holds `time` (the last one, if several start then), or TS_NO_SPAN. */
guint ts_spans_at(const TsSpans *spans, gint64 time);

/* Where a scan from `time` starts: the first span that ends at or after it; n if there is none. */
guint ts_spans_seek(const TsSpans *spans, gint64 time);

/* Builds the index now, in a worker, rather than in the first of the calls below. Thread-safe. */
void ts_spans_prepare(const TsSpans *spans);

/* Exact, in logarithmic time. */
TsSpanTotals ts_spans_totals(const TsSpans *spans, gint64 begin, gint64 end);

/* Sums up column i from edges[i] to edges[i + 1]. The cost follows the columns, not the spans. */
void ts_spans_columns(const TsSpans *spans, const gint64 *edges, guint n_columns, TsSpanColumn *columns);
