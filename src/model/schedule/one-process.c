#include "model/schedule/one-process.h"

enum {
    /* In perf's recording of a process, at least one switch in so many does not fit the one before. */
    SWITCHES_PER_CONTRADICTION = 50,
    MIN_FILTER_CONTRADICTIONS = 2,
};

typedef struct {
    guint64 n_switches;
    guint64 n_confirmed; /* stretches with both their switches */
    guint64 n_contradictions;
} Tally;

static Tally count_switches(const TsReplay *replay)
{
    Tally tally = {0};
    for (guint cpu = 0; cpu < replay->n_cpus; cpu++) {
        const TsSpans *spans = &replay->cpus[cpu].spans;
        for (guint i = 0; i < spans->n; i++) {
            tally.n_switches += spans->values[i].switched_in;
            tally.n_confirmed += spans->values[i].kind == TS_SPAN_RUN;
        }
    }
    for (guint i = 0; i < replay->contradictions->len; i++)
        tally.n_contradictions += !g_array_index(replay->contradictions, TsContradiction, i).is_explained;
    return tally;
}

static void add_tid(GHashTable *tids, gint32 tid)
{
    g_hash_table_add(tids, GINT_TO_POINTER(tid));
}

static GHashTable *find_switched_out(const TsRoster *roster)
{
    GHashTable *tids = g_hash_table_new(NULL, NULL);
    TS_FOR_EACH_POINTER (const TsLife, life, roster->lives)
        if (life->has_left)
            add_tid(tids, life->tid);
    return tids;
}

/* The filter lets no switch between two strangers through. Idle is one, and so is a task that comes or goes
 * unseen, so whoever shares a switch with these is followed. */
static GHashTable *find_filtered(const TsReplay *replay, const TsRoster *roster, guint64 n_switches)
{
    g_autoptr(GHashTable) strangers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    add_tid(strangers, 0);
    TS_FOR_EACH (const TsContradiction, contradiction, replay->contradictions) {
        if (contradiction->is_explained)
            continue;
        add_tid(strangers, contradiction->running_tid);
        add_tid(strangers, contradiction->named_tid);
        add_tid(followed, contradiction->next_tid);
    }
    guint64 n_accounted = 0;
    TS_FOR_EACH_POINTER (const TsLife, life, roster->lives) {
        if (life->has_met_idle)
            add_tid(followed, life->tid);
        if (!g_hash_table_contains(followed, GINT_TO_POINTER(life->tid)))
            continue;
        if (g_hash_table_contains(strangers, GINT_TO_POINTER(life->tid)))
            return NULL;
        n_accounted += life->n_switches;
    }
    return n_accounted >= n_switches && !g_hash_table_contains(followed, GINT_TO_POINTER(0))
               ? g_steal_pointer(&followed)
               : NULL;
}

GHashTable *ts_find_followed_tids(const TsReplay *replay, const TsRoster *roster)
{
    const gboolean lacks_idle =
        !replay->has_left_idle &&
        g_strcmp0(ts_store_property(replay->edges->store, TS_PROPERTY_TRACER), "perf") == 0;
    if (!lacks_idle && replay->contradictions->len < MIN_FILTER_CONTRADICTIONS)
        return NULL;
    const Tally tally = count_switches(replay);
    if (lacks_idle && tally.n_switches > 0 &&
        (tally.n_confirmed == 0 || tally.n_contradictions * SWITCHES_PER_CONTRADICTION >= tally.n_switches))
        return find_switched_out(roster);
    return tally.n_contradictions >= MIN_FILTER_CONTRADICTIONS ? find_filtered(replay, roster, tally.n_switches)
                                                               : NULL;
}

void ts_add_one_process_gaps(const TsSchedule *schedule, GArray *gaps)
{
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++) {
        const TsSpans *spans = &schedule->cpus[cpu];
        for (guint i = 0; i < spans->n; i++) {
            const TsGap gap = {
                .begin = spans->times[i],
                .end = spans->times[i + 1],
                .buffer = TS_EVERY_BUFFER,
                .cpu = cpu,
                .cause = TS_GAP_ONE_PROCESS,
            };
            if (spans->values[i].kind == TS_SPAN_UNKNOWN && gap.end > gap.begin)
                g_array_append_val(gaps, gap);
        }
    }
}
