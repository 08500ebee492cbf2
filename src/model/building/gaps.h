/* What the trace did not see: the time before each CPU's first event, after the kernel's last, and losses. */
#pragma once

#include "model/trace.h"

typedef struct {
    gint64 begin;
    gint64 end;
} TsInterval;

typedef struct {
    const TsStore *store;
    GArray *losses;    /* TsLoss: those that may have taken scheduling events */
    GArray *merged;    /* TsInterval: when any CPU was losing */
    guint n_begun;     /* of `losses` */
    gint64 next_begin; /* of the first loss that has not begun */
    gint64 lost_until; /* the latest end of a loss that has begun */
    gint64 *cpu_lost_until;
    gint64 *first_times; /* per CPU, as far as `n_searched` events tell */
    guint n_searched;
    gint64 kernel_end; /* applications may log on after the kernel's tracer has stopped */
} TsGaps;

/* `is_scheduling` is indexed by class. */
void ts_gaps_init(TsGaps *gaps, const TsStore *store, const gboolean *is_scheduling);
void ts_gaps_clear(TsGaps *gaps);

void ts_gaps_begin_losses(TsGaps *gaps, gint64 time);

/* After this, a stretch that ends at `time` crosses a loss if it began before `lost_until`. */
static inline void ts_gaps_advance(TsGaps *gaps, gint64 time)
{
    if (G_UNLIKELY(time > gaps->next_begin))
        ts_gaps_begin_losses(gaps, time);
}

/* The first moment from `time` on at which any CPU is losing events. There must be one. */
gint64 ts_gaps_next_loss(const TsGaps *gaps, gint64 time);

/* The time of the first kernel event of a CPU that has one at `index`. */
gint64 ts_gaps_first_time(TsGaps *gaps, guint cpu, guint index);
