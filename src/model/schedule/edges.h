/* The silence before each CPU's first event and after its last. The CPU may have had nothing to tell, or its
 * events may be missing; what the other CPUs saw decides. */
#pragma once

#include "model/coverage.h"

/* A CPU that is due to log something does so within this time. */
#define TS_PATIENCE_NS (10 * 1000 * 1000)

typedef struct {
    gint64 first; /* of its kernel events; G_MAXINT64 if it has none */
    gint64 last;  /* G_MININT64 likewise */
    gboolean worked_before;
    gboolean worked_after;
} TsCpuEdges;

typedef struct {
    const TsStore *store;
    gint64 kernel_begin; /* applications may log while the kernel's tracer does not */
    gint64 kernel_end;
    gint64 margin; /* tracers start and stop their CPUs one by one, so what is amiss this near an end proves
                      nothing */
    TsCpuEdges *cpus;
    guint8 *unlisted;         /* by CPU: it worked, though it lies past n_cpus */
    gint64 first_unannounced; /* see ts_edges_note_unannounced() */
    gint64 last_unannounced;
} TsEdges;

void ts_edges_init(TsEdges *edges, const TsStore *store);
void ts_edges_clear(TsEdges *edges);

static inline gboolean ts_edges_is_silent(const TsEdges *edges, guint cpu)
{
    return edges->cpus[cpu].first > edges->cpus[cpu].last;
}

/* Other CPUs' events show that `cpu` should have logged one by `due`, and not long before `time`. */
static inline void ts_edges_note_work(TsEdges *edges, guint cpu, gint64 time, gint64 due)
{
    TsCpuEdges *own = &edges->cpus[cpu];
    if (G_UNLIKELY(due < own->first) && time - edges->kernel_begin >= edges->margin && due <= edges->kernel_end)
        own->worked_before = TRUE;
    if (G_UNLIKELY(time > own->last) && edges->kernel_end - due >= edges->margin)
        own->worked_after = TRUE;
}

/* A task is given to, or comes from, a CPU that the file does not count: text need not say how many there are.
 */
void ts_edges_note_unlisted(TsEdges *edges, gint64 cpu, gint64 time);

/* A sleeping task turned up awake, so a CPU whose events are missing woke it. */
void ts_edges_note_unannounced(TsEdges *edges, gint64 time);

/* Appends a TsGap for each of the store's losses. */
void ts_edges_add_declared_gaps(const TsEdges *edges, GArray *gaps);

/* Appends one for each silence in which the CPU has been shown to work. */
void ts_edges_add_proven_gaps(TsEdges *edges, GArray *gaps);

/* Appends one for each CPU that has no events, unless `known` has a reason. */
void ts_edges_add_silent_gaps(const TsEdges *edges, const TsCoverage *known, GArray *gaps);
