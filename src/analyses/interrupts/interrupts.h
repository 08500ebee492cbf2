/* Hard IRQs, softirqs, and vectors (x86's, PowerPC's, and ARM's IPIs), as nested slices on each CPU. A slice is
 * time on the CPU, so a softirq that was preempted has several. */
#pragma once

#include "base/bulk-array.h"
#include "model/tracks/slices.h"
#include "query/needs.h"

#define TS_NO_INTERRUPT_NUMBER (-1)

typedef enum {
    TS_INTERRUPT_HARD = 1 << 0,
    TS_INTERRUPT_SOFT = 1 << 1,
    TS_INTERRUPT_VECTOR = 1 << 2,
    TS_INTERRUPT_ANY = TS_INTERRUPT_HARD | TS_INTERRUPT_SOFT | TS_INTERRUPT_VECTOR,
} TsInterruptKind;

/* Each handler of a shared line is a source of its own. */
typedef struct {
    TsInterruptKind kind;
    gint64 number; /* or TS_NO_INTERRUPT_NUMBER */
    char *name;    /* "virtio0-requests", "RCU", "local_timer"; NULL if the trace has none */
    gboolean is_timer;
} TsInterruptSource;

/* Entries or exits whose other half is missing, where neither a gap nor an end of the trace explains it. */
typedef struct {
    guint count;
    guint32 first_event; /* or TS_NO_EVENT */
} TsUnpaired;

/* One interrupt from its entry to its exit. */
typedef struct {
    gint64 begin;
    gint64 end;
    gint64 duration;     /* on the CPU: with the interrupts nested in it, without the tasks that preempted it */
    guint32 raise_event; /* a softirq's first raise, or TS_NO_EVENT */
    guint32 event;       /* its entry, which is the event of only its first slice */
    guint n_preemptions; /* the times that its task left the CPU, if only to wait for a lock */
    gboolean is_unfinished;
} TsInterruptRun;

/* A softirq that was switched out. Each stretch that it had on the CPU is a slice. */
typedef struct {
    TsInterruptRun run;
    guint label;
} TsSplitRun;

typedef struct {
    const TsStore *store;
    guint n_cpus;
    TsSlices **cpus;  /* a slice's label is also the index of its source */
    TsLabels *labels; /* "IRQ 25 virtio0-requests", "RCU softirq", "local_timer" */
    GArray *sources;  /* TsInterruptSource */
    TsUnpaired unpaired_entries;
    TsUnpaired unpaired_exits;
    TsBulkArray **end_events; /* for each slice of each CPU, the exit or the switch that ended it */
    TsBulkArray *split_runs;  /* TsSplitRun */
} TsInterrupts;

/* The layer, which is empty without such events. Slow at first: call it in a worker. NULL only if cancelled. */
const TsInterrupts *ts_interrupts(TsTrace *trace, GCancellable *cancellable);

static inline const TsInterruptSource *ts_interrupts_source(const TsInterrupts *interrupts, guint label)
{
    return &g_array_index(interrupts->sources, TsInterruptSource, label);
}

/* "hard", "soft" or "vector". */
const char *ts_interrupt_kind_name(TsInterruptKind kind);

/* A slice's argument is negative if it is a stretch of a split run. Else it is the distance in events to its
 * raise, or 0. */
static inline TsSplitRun *ts_interrupts_split_run(const TsInterrupts *interrupts, gint32 argument)
{
    return &g_array_index(interrupts->split_runs, TsSplitRun, -argument - 1);
}

/* The run that a slice is, or is a stretch of. */
static inline TsInterruptRun ts_interrupts_run(const TsInterrupts *interrupts, const TsSlice *slice)
{
    if (slice->argument < 0)
        return ts_interrupts_split_run(interrupts, slice->argument)->run;
    return (TsInterruptRun){
        .begin = slice->begin,
        .end = slice->end,
        .duration = slice->end - slice->begin,
        .raise_event = slice->argument == 0 ? TS_NO_EVENT : slice->event - slice->argument,
        .event = slice->event,
        .is_unfinished = slice->is_unfinished,
    };
}

/* From a softirq's first raise to its entry; negative if the trace does not tell. */
static inline gint64 ts_interrupts_raise_delay(const TsInterrupts *interrupts, const TsInterruptRun *run)
{
    return run->raise_event == TS_NO_EVENT
               ? -1
               : run->begin - ts_store_slot(interrupts->store, run->raise_event)->time;
}

/* The innermost interrupt of one of these kinds in which an event was logged, or NULL. An exit is in the
 * interrupt that it ends. */
const TsSlice *ts_interrupts_around(const TsInterrupts *interrupts, guint32 event, TsInterruptKind kinds);

extern const TsNeed ts_need_interrupts;
