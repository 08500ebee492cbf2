/* A periodic thread's cycles as boxes, with marks for their releases and deadlines. */
#include "analyses/cycles/cycle-causes.h"
#include "analyses/cycles/deadlines.h"
#include "analyses/paths/blame.h"
#include "base/units.h"
#include "query/lane.h"

typedef struct {
    const TsPeriodicThread *thread;
    gint64 deadline;
    const char *quiet_labels[2];
    TsLabels *labels;
    TsSlices *slices; /* one for each cycle */
    TsBulkArray *releases;
    TsBulkArray *indexes; /* of them all, so that a remark leaves room for the next cycle */
    TsBulkArray *misses;
} Tracks;

static void free_tracks(gpointer data)
{
    Tracks *tracks = data;
    ts_slices_free(tracks->slices);
    ts_labels_free(tracks->labels);
    ts_bulk_array_free(tracks->releases);
    ts_bulk_array_free(tracks->indexes);
    ts_bulk_array_free(tracks->misses);
    g_free(tracks);
}

static const TsCycle *cycle_of(const TsLane *lane, guint item)
{
    return &g_array_index(((const Tracks *)lane->data)->thread->cycles, TsCycle, item);
}

static gboolean load(TsLane *lane, GCancellable *cancellable)
{
    Tracks *tracks = lane->data;
    const guint usual = ts_labels_add(tracks->labels, ts_text_of(tracks->quiet_labels[0]));
    const guint late = ts_labels_add(tracks->labels, ts_text_of(lane->alarm_label));
    gint64 time = TS_NO_TIME;
    for (guint i = 0; i < tracks->thread->cycles->len; i++) {
        const TsCycle *cycle = cycle_of(lane, i);
        const TsRange range = ts_cycle_target(tracks->thread, cycle).range;
        const gboolean has_missed = ts_cycle_punctuality(cycle, tracks->deadline) == TS_CYCLE_LATE;
        ts_slices_enter(tracks->slices, MAX(time, range.begin), has_missed ? late : usual, TS_NO_EVENT, 0);
        time = MAX(time, range.end);
        ts_slices_leave(tracks->slices, time, cycle->is_open || cycle->end == TS_NO_TIME);
        ts_bulk_array_append_many(tracks->releases, &cycle->release, 1);
        ts_bulk_array_append(tracks->indexes, i);
        ts_bulk_array_append_many(tracks->misses, &i, has_missed);
    }
    ts_slices_close(tracks->slices, ts_trace_schedule(lane->trace)->end);
    lane->slices = tracks->slices;
    return TRUE;
}

/* "4.10 ms late", or NULL. */
static char *remark(const TsLane *lane, guint item)
{
    const TsCycle *cycle = cycle_of(lane, item);
    const gint64 beyond = ts_cycle_length(cycle) - ((const Tracks *)lane->data)->deadline;
    g_autofree char *length = ts_format_duration(beyond);
    if (beyond <= 0)
        return NULL;
    return g_strdup_printf(cycle->is_open || cycle->end == TS_NO_TIME ? _("at least %s late") : _("%s late"),
                           length);
}

typedef struct {
    const char *name;
    gint64 ns; /* negative if it is not known */
} Figure;

#define N_FIGURES 5

static void list_figures(const TsLane *lane, guint item, Figure figures[N_FIGURES])
{
    const Tracks *tracks = lane->data;
    const TsCycle *cycle = cycle_of(lane, item);
    figures[0] = (Figure){_("Started after"), ts_cycle_start_latency(cycle)};
    figures[1] = (Figure){cycle->is_open ? _("Response, at least") : _("Response"), ts_cycle_response(cycle)};
    figures[2] = (Figure){_("Usual response"), tracks->thread->usual_response};
    figures[3] = (Figure){_("Period"), tracks->thread->period};
    figures[4] = (Figure){_("Deadline"), tracks->deadline == tracks->thread->period ? -1 : tracks->deadline};
}

static void describe(const TsLane *lane, guint item, GString *out)
{
    Figure figures[N_FIGURES];
    list_figures(lane, item, figures);
    for (guint i = 0; i < N_FIGURES; i++) {
        g_autofree char *length = ts_format_duration(figures[i].ns);
        if (figures[i].ns >= 0)
            g_string_append_printf(out, "%s%s: %s", out->len > 0 && out->str[out->len - 1] != '\n' ? "\n" : "",
                                   figures[i].name, length);
    }
}

static void tell_cause(const TsLane *lane, const TsCycle *cycle, TsDetails *details, GCancellable *cancellable)
{
    const Tracks *tracks = lane->data;
    g_autoptr(TsUsualCycle) usual = ts_usual_cycle_new(lane->trace, tracks->thread, cancellable);
    const TsCycleCause cause = usual ? ts_cycle_cause(usual, cycle, NULL) : (TsCycleCause){0};
    if (cause.excess <= 0 || ts_cycle_length(cycle) <= tracks->thread->usual_response)
        return;
    g_autofree char *why = ts_blame_narrate(lane->trace, cycle->task, &cause.part);
    g_autofree char *excess = ts_format_duration(cause.excess);
    g_autofree char *sentence = g_strdup_printf(_("%s, for %s more than usual."), why, excess);
    ts_details_add(details, TS_DETAIL_SENTENCE, sentence, NULL, NULL);
}

static void detail(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable)
{
    const TsCycle *cycle = cycle_of(lane, item);
    const char *name = ts_trace_schedule(lane->trace)->tasks[cycle->task]->name;
    g_autofree char *late = remark(lane, item);
    g_autofree char *title =
        late ? g_strdup_printf(_("Cycle of %s, %s"), name, late) : g_strdup_printf(_("Cycle of %s"), name);
    g_autofree char *place = ts_format_place(cycle->release, cycle->cpu);
    ts_details_set_title(details, title, place);
    tell_cause(lane, cycle, details, cancellable);
    if (lane->slices->items[item].begin > cycle->release)
        ts_details_add(details, TS_DETAIL_SENTENCE,
                       _("It was released while the cycle before was still under way."), NULL, NULL);
    if (!cycle->is_due_known)
        ts_details_add(details, TS_DETAIL_SENTENCE,
                       _("It counts from its wake-up, since the trace shows no timer for it."), NULL, NULL);
    Figure figures[N_FIGURES];
    list_figures(lane, item, figures);
    for (guint i = 0; i < N_FIGURES; i++) {
        g_autofree char *length = ts_format_duration(figures[i].ns);
        if (figures[i].ns >= 0)
            ts_details_add(details, TS_DETAIL_FIELD, figures[i].name, length, NULL);
    }
}

static gboolean check(TsTrace *trace, TsOptions *options, GError **error)
{
    gint64 deadline;
    return ts_parse_deadline(options, &deadline, error);
}

static void list(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable)
{
    const TsCycles *cycles = owner.task != TS_NO_TASK ? ts_cycles(trace, cancellable) : NULL;
    const TsPeriodicThread *thread = cycles ? ts_cycles_of(cycles, owner.task) : NULL;
    gint64 deadline;
    if (!thread || !ts_parse_deadline(options, &deadline, NULL))
        return;
    Tracks *tracks =
        TS_NEW(Tracks, .thread = thread, .deadline = ts_deadline_of(thread, deadline),
               .quiet_labels = {_("Cycle")}, .labels = ts_labels_new(), .releases = TS_BULK_ARRAY_OF(gint64),
               .indexes = TS_BULK_ARRAY_OF(guint), .misses = TS_BULK_ARRAY_OF(guint));
    tracks->slices = ts_slices_new(tracks->labels);
    TsLane *lane = ts_list_lane(lanes, trace, owner, TS_LANE_SLICES, TS_CYCLES_LANE, _("Cycles"), N_("Cycles"));
    lane->is_default = TRUE;
    lane->data = tracks;
    lane->free_data = free_tracks;
    lane->quiet_labels = tracks->quiet_labels;
    lane->alarm_label = _("Late cycle");
    lane->remarked = tracks->indexes;
    lane->flagged = tracks->misses;
    lane->flag_title = _("Missed its deadline");
    lane->releases = tracks->releases;
    lane->deadline = tracks->deadline;
    lane->load = load;
    lane->describe = describe;
    lane->detail = detail;
    lane->remark = remark;
}

static const TsOptionSpec options[] = {TS_DEADLINE_OPTION, {0}};

static const TsLaneProvider cycles_lanes = {
    .order = TS_LANES_CYCLES, .options = options, .check = check, .list = list};
TS_REGISTER(ts_lane_provider_register, cycles_lanes)
