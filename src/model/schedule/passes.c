/* Runs the core decoders. Only the whole trace shows some of its gaps, and then it is replayed with them known.
 */
#include "base/ordering.h"
#include "model/schedule/builder-private.h"
#include "model/schedule/one-process.h"
#include "model/schedule/overlay.h"
#include "model/schedule/ticks.h"

static GSList *decoders;

void ts_core_decoder_register(const TsCoreDecoder *decoder)
{
    decoders = g_slist_append(decoders, (gpointer)decoder);
}

TS_DEFINE_ORDER(compare_gaps, TsGap, TS_COMPARE(a->begin, b->begin))

static TsCoverage *cover(TsBuilder *builder)
{
    g_array_sort(builder->gaps, compare_gaps);
    return ts_coverage_new(builder->store, builder->gaps, builder->is_scheduling);
}

static void start(TsBuilder *builder)
{
    const TsHindsight *hindsight = builder->hindsight;
    ts_edges_add_declared_gaps(builder->edges, builder->gaps);
    g_array_append_vals(builder->gaps, hindsight->gaps->data, hindsight->gaps->len);
    builder->coverage = cover(builder);
    builder->roster.store = builder->store;
    builder->roster.coverage = builder->coverage;
    builder->roster.sees_forks = builder->evidence & TS_HAS_FORKS;
    builder->roster.followed = hindsight->followed;
    builder->roster.local_pids = hindsight->local_pids;
    ts_roster_start(&builder->roster);
    for (TsScheduler scheduler = 0; scheduler < TS_N_SCHEDULERS; scheduler++) {
        const gboolean is_linux = scheduler == TS_SCHEDULER_LINUX;
        builder->replays[scheduler] = (TsReplay){
            .scheduler = scheduler,
            .sees_wakeups = builder->evidence & (is_linux ? TS_HAS_WAKEUPS : TS_HAS_FOREIGN_WAKEUPS),
            .sees_completions = !is_linux || (builder->evidence & TS_HAS_WAKEUP_TARGETS),
            .sees_migrations = is_linux && (builder->evidence & TS_HAS_MIGRATIONS),
            .is_of_one_process = is_linux && hindsight->followed,
            .has_doubts = hindsight->followed || ts_coverage_gaps(builder->coverage)->len > 0,
            .coverage = builder->coverage,
            .edges = builder->edges,
            .wakeups = &builder->wakeups,
            .contradictions = builder->contradictions,
            .n_cpus = builder->store->n_cpus,
        };
        ts_replay_start(&builder->replays[scheduler]);
    }
}

static GHashTable *find_local_pids(GHashTable *logger_votes)
{
    GHashTable *pids = NULL;
    GHashTableIter iter;
    gpointer pid;
    gpointer votes;
    for (g_hash_table_iter_init(&iter, logger_votes); g_hash_table_iter_next(&iter, &pid, &votes);)
        if (GPOINTER_TO_INT(votes) < 0) {
            pids = pids ? pids : g_hash_table_new(NULL, NULL);
            g_hash_table_add(pids, pid);
        }
    return pids;
}

static void look_back(TsBuilder *builder, TsHindsight *hindsight)
{
    if (!(builder->evidence & TS_HAS_SWITCHES))
        return;
    hindsight->local_pids = find_local_pids(builder->logger_votes);
    hindsight->followed = ts_find_followed_tids(&builder->replays[TS_SCHEDULER_LINUX], &builder->roster);
    if (!hindsight->followed) {
        ts_note_missed_ticks(&builder->replays[TS_SCHEDULER_LINUX]);
        ts_edges_add_proven_gaps(builder->edges, hindsight->gaps);
    }
    TS_FOR_EACH (TsContradiction, contradiction, builder->contradictions) {
        const TsSlot *slot = ts_store_slot(builder->store, contradiction->event);
        const TsGap gap = {
            .begin = contradiction->since,
            .end = slot->time,
            .buffer = TS_EVERY_BUFFER,
            .cpu = slot->cpu,
            .cause = TS_GAP_CONTRADICTED,
        };
        contradiction->is_explained |= hindsight->followed != NULL;
        if (!contradiction->is_explained)
            g_array_append_val(hindsight->gaps, gap);
    }
}

/* Keeps a task's `waited_from` only as far as its wake-up could not have been missed. */
static void bound_first_waits(const TsBuilder *builder, TsSchedule *schedule)
{
    const TsEvidence needed = TS_HAS_WAKEUPS | TS_HAS_FORKS;
    const gboolean sees_all = (builder->evidence & (needed | TS_HAS_FOREIGN_SWITCHES)) == needed &&
                              !builder->replays[TS_SCHEDULER_LINUX].has_unannounced;
    gint64 in_view = builder->first_wake_event;
    for (guint cpu = 0; cpu < schedule->n_cpus; cpu++)
        in_view = MAX(in_view, builder->edges->cpus[cpu].first);
    for (guint i = 0; i < schedule->n_tasks; i++) {
        TsTask *task = schedule->tasks[i];
        if (task->waited_from == TS_NO_TIME)
            continue;
        const gint64 from = MAX(task->waited_from, in_view);
        const gint64 to = task->states.times[1];
        const gboolean is_known = sees_all && task->earlier_life == TS_NO_TASK && from < to &&
                                  ts_coverage_is_whole(schedule->coverage, TS_NO_CPU, from, to);
        task->waited_from = is_known ? from : TS_NO_TIME;
    }
}

static void finish_coverage(TsBuilder *builder, TsSchedule *schedule)
{
    if (builder->hindsight->followed)
        ts_add_one_process_gaps(schedule, builder->gaps);
    else if (builder->evidence & TS_HAS_SWITCHES)
        ts_edges_add_silent_gaps(builder->edges, builder->coverage, builder->gaps);
    g_array_sort(builder->suspends, compare_gaps);
    ts_overlay_suspends(schedule, builder->suspends);
    g_array_append_vals(builder->gaps, builder->suspends->data, builder->suspends->len);
    schedule->coverage = cover(builder);
    /* A contradiction shows that switches are missing, and says nothing of other events. */
    schedule->gaps = TS_ARRAY_OF(TsGap);
    for (guint i = 0; i < builder->gaps->len; i++)
        if (g_array_index(builder->gaps, TsGap, i).cause != TS_GAP_CONTRADICTED)
            g_array_append_val(schedule->gaps, g_array_index(builder->gaps, TsGap, i));
}

static void finish(TsBuilder *builder, TsSchedule *schedule)
{
    const TsStore *store = builder->store;
    TsReplay *linux_replay = &builder->replays[TS_SCHEDULER_LINUX];
    TsReplay *foreign = &builder->replays[TS_SCHEDULER_FOREIGN];
    ts_replay_finish(linux_replay, builder->roster.lives);
    ts_replay_finish(foreign, builder->roster.lives);
    if (builder->evidence & TS_HAS_FOREIGN_SWITCHES)
        ts_overlay_foreign(linux_replay, foreign, builder->roster.lives);

    *schedule = (TsSchedule){
        .begin = store->first_time,
        .end = store->last_time,
        .kernel_end = builder->edges->kernel_end,
        .evidence = builder->evidence,
        .n_cpus = store->n_cpus,
        .cpus = g_new(TsSpans, store->n_cpus),
    };
    for (guint cpu = 0; cpu < store->n_cpus; cpu++) {
        schedule->cpus[cpu] = linux_replay->cpus[cpu].spans;
        ts_spans_clear(&foreign->cpus[cpu].spans);
    }
    g_free(linux_replay->cpus);
    g_free(foreign->cpus);
    ts_roster_finish(&builder->roster, schedule);
    finish_coverage(builder, schedule);
    bound_first_waits(builder, schedule);
    ts_wakeup_log_finish(&builder->wakeups, schedule);
    ts_coverage_free(builder->coverage);
}

typedef struct {
    TsEdges edges;
    TsHindsight hindsight;
    GArray *contradictions; /* as the first pass met them */
    TsGauge gauge;
    GCancellable *cancellable;
} Build;

/* FALSE if cancelled. */
static gboolean run_pass(Build *build, TsSchedule *schedule, gboolean is_first)
{
    const TsStore *store = build->edges.store;
    const TsHindsight known = build->hindsight;
    g_autofree gboolean *is_scheduling = g_new0(gboolean, store->n_classes);
    g_autoptr(GArray) gaps = TS_ARRAY_OF(TsGap);
    g_autoptr(GArray) suspends = TS_ARRAY_OF(TsGap);
    g_autoptr(GArray) contradictions =
        is_first ? g_array_ref(build->contradictions) : TS_ARRAY_OF(TsContradiction);
    g_autoptr(GHashTable) logger_votes = g_hash_table_new(NULL, NULL);
    g_autofree TsBuilder *builder =
        TS_NEW(TsBuilder, .store = store, .is_scheduling = is_scheduling, .edges = &build->edges,
               .hindsight = &known, .gaps = gaps, .suspends = suspends, .logger_votes = logger_votes,
               .first_wake_event = G_MAXINT64, .contradictions = contradictions);
    g_autoptr(TsScan) scan = ts_scan_new(store);
    g_autoptr(GPtrArray) states = g_ptr_array_new();
    for (const GSList *link = decoders; link; link = link->next)
        g_ptr_array_add(states, ((const TsCoreDecoder *)link->data)->attach(builder, scan, store));

    start(builder);
    ts_scan_set_gauge(scan, is_first ? build->gauge : (TsGauge){0});
    ts_builder_open(builder);
    const gboolean is_whole = ts_scan_run(scan, build->cancellable);
    ts_builder_close(builder);
    if (is_first)
        look_back(builder, &build->hindsight);
    finish(builder, schedule);

    guint i = 0;
    for (const GSList *link = decoders; link; link = link->next, i++)
        if (states->pdata[i])
            ((const TsCoreDecoder *)link->data)->free(states->pdata[i]);
    return is_whole;
}

gboolean ts_schedule_build(TsSchedule *schedule, const TsStore *store, TsGauge gauge, GCancellable *cancellable)
{
    g_autoptr(GArray) gaps = TS_ARRAY_OF(TsGap);
    Build build = {
        .hindsight.gaps = gaps,
        .contradictions = TS_ARRAY_OF(TsContradiction),
        .gauge = gauge,
        .cancellable = cancellable,
    };
    ts_edges_init(&build.edges, store);
    gboolean is_whole = run_pass(&build, schedule, TRUE);
    if (is_whole && (gaps->len > 0 || build.hindsight.followed || build.hindsight.local_pids)) {
        ts_schedule_clear(schedule);
        is_whole = run_pass(&build, schedule, FALSE);
    }
    schedule->local_pids = build.hindsight.local_pids;
    schedule->n_contradictions = build.contradictions->len;
    schedule->contradictions = (TsContradiction *)g_array_free(build.contradictions, FALSE);
    g_clear_pointer(&build.hindsight.followed, g_hash_table_unref);
    ts_edges_clear(&build.edges);
    return is_whole;
}
