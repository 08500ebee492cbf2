#include "model/schedule/ticks.h"

#define LEAST_SILENCE_NS (10 * TS_PATIENCE_NS)

enum {
    LEAST_TICKS_IN_A_RUN = 3,
    LEAST_MISSED_TICKS = 10,
};

typedef struct {
    gboolean is_suspect;
    guint span;
    gint64 last_time;
    gint64 longest_run;
    gint64 longest_silence; /* within a run */
} Rhythm;

static gint64 final_silence(const TsReplay *replay, guint cpu)
{
    return replay->edges->kernel_end - replay->edges->cpus[cpu].last;
}

static void add_event(Rhythm *rhythm, const TsSpans *spans, gint64 time)
{
    while (rhythm->span + 1 < spans->n && spans->times[rhythm->span + 1] < time)
        rhythm->span++;
    if (spans->values[rhythm->span].kind == TS_SPAN_RUN) {
        rhythm->longest_run = MAX(rhythm->longest_run, time - spans->times[rhythm->span]);
        rhythm->longest_silence = MAX(rhythm->longest_silence, time - rhythm->last_time);
    }
    rhythm->last_time = time;
}

void ts_note_missed_ticks(const TsReplay *replay)
{
    const TsStore *store = replay->edges->store;
    g_autofree Rhythm *rhythms = g_new0(Rhythm, replay->n_cpus);
    gboolean has_suspects = FALSE;
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++) {
        rhythms[cpu].is_suspect = replay->cpus[cpu].current && !ts_edges_is_silent(replay->edges, cpu) &&
                                  final_silence(replay, cpu) > LEAST_SILENCE_NS &&
                                  ts_replay_stretch_is_whole(replay, cpu, replay->edges->kernel_end);
        has_suspects |= rhythms[cpu].is_suspect;
    }
    for (guint index = 0; has_suspects && index < store->n_events; index++) {
        const TsSlot *slot = ts_store_slot(store, index);
        if (slot->cpu < replay->n_cpus && rhythms[slot->cpu].is_suspect &&
            ts_class_is_from_kernel(&store->classes[slot->class_id]))
            add_event(&rhythms[slot->cpu], &replay->cpus[slot->cpu].spans, slot->time);
    }
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++) {
        const Rhythm *rhythm = &rhythms[cpu];
        if (rhythm->longest_run / LEAST_TICKS_IN_A_RUN > rhythm->longest_silence &&
            final_silence(replay, cpu) / LEAST_MISSED_TICKS > rhythm->longest_silence)
            replay->edges->cpus[cpu].worked_after = TRUE;
    }
}
