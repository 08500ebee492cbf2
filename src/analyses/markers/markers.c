#include "analyses/markers/markers.h"

#include "model/logger.h"
#include "model/sched-analyzer.h"
#include "model/schedule/builder.h"

#include <glib/gi18n-lib.h>

typedef struct {
    TsMarkers *markers;
    const TsSchedule *schedule;
    const TsStore *store;
    const TsCoverage *coverage;
} Decoder;

enum {
    TID,
    PID,
    NAME,
    CATEGORY,
    TRACK,
    TRACK_NAME,
    VALUE,
};

static guint hash_track(gconstpointer key)
{
    const TsMarkerTrack *track = key;
    return ((track->task * 31 + track->kind) * 8191 + track->label) ^ g_int64_hash(&track->uuid);
}

static gboolean tracks_equal(gconstpointer a, gconstpointer b)
{
    const TsMarkerTrack *x = a;
    const TsMarkerTrack *y = b;
    return x->task == y->task && x->kind == y->kind && x->label == y->label && x->uuid == y->uuid;
}

static void free_track(gpointer data)
{
    TsMarkerTrack *track = data;
    ts_slices_free(track->slices);
    ts_instants_free(track->instants);
    ts_counter_free(track->counter);
    g_free(track);
}

static void free_markers(gpointer data)
{
    TsMarkers *markers = data;
    g_hash_table_unref(markers->by_task);
    g_hash_table_unref(markers->tracks);
    ts_labels_free(markers->labels);
    g_free(markers);
}

static TsMarkerTrack track_key(const Decoder *decoder, guint task, TsMarkerKind kind, TsText name)
{
    return (TsMarkerTrack){task, kind, ts_labels_add(decoder->markers->labels, name)};
}

static TsMarkerTrack slices_of_thread(const Decoder *decoder, guint task)
{
    TsMarkerTrack key = track_key(decoder, task, TS_MARKER_SLICES, (TsText){0});
    key.is_of_thread = task != TS_NO_TASK;
    return key;
}

static TsMarkerTrack *want_track(const Decoder *decoder, TsMarkerTrack key)
{
    TsMarkers *markers = decoder->markers;
    TsMarkerTrack *track = g_hash_table_lookup(markers->tracks, &key);
    if (track)
        return track;
    track = g_memdup2(&key, sizeof key);
    track->slices = key.kind == TS_MARKER_SLICES ? ts_slices_new(markers->labels) : NULL;
    track->instants = key.kind == TS_MARKER_INSTANTS ? ts_instants_new(markers->labels) : NULL;
    track->counter = key.kind == TS_MARKER_COUNTER ? ts_counter_new() : NULL;
    g_hash_table_add(markers->tracks, track);
    if (!ts_markers_of(markers, key.task))
        g_hash_table_insert(markers->by_task, GUINT_TO_POINTER(key.task), g_ptr_array_new());
    g_ptr_array_add((GPtrArray *)ts_markers_of(markers, key.task), track);
    return track;
}

static guint task_of(const Decoder *decoder, gint64 tid, gint64 time, guint fallback)
{
    const TsTask *task =
        tid > 0 && tid <= G_MAXINT32 ? ts_schedule_find_task(decoder->schedule, tid, time) : NULL;
    return task ? task->index : fallback;
}

static guint logger_of(const Decoder *decoder, const TsEvent *event)
{
    return task_of(decoder, ts_event_tid(decoder->schedule, event), event->time, TS_NO_TASK);
}

/* The slices of trace_marker only nest, so an end that went unseen would be taken for another's. */
static void pass_gaps(const Decoder *decoder, TsMarkerTrack *track, gint64 time)
{
    if (track->uuid == 0 && ts_slices_open_count(track->slices) > 0) {
        const TsTask *task = track->task == TS_NO_TASK ? NULL : decoder->schedule->tasks[track->task];
        const gint64 gap = ts_task_first_unseen(task, decoder->coverage, track->last_time, time);
        while (gap != TS_NO_TIME && ts_slices_open_count(track->slices) > 0)
            ts_slices_leave(track->slices, gap, TRUE);
    }
    track->last_time = time;
}

static void begin_slice(const Decoder *decoder, TsMarkerTrack key, const TsEvent *event, guint index,
                        TsText name)
{
    TsMarkerTrack *track = want_track(decoder, key);
    pass_gaps(decoder, track, event->time);
    ts_slices_enter(track->slices, event->time, ts_labels_add(decoder->markers->labels, name), index, 0);
}

static void end_slice(const Decoder *decoder, TsMarkerTrack key, const TsEvent *event)
{
    TsMarkerTrack *track = g_hash_table_lookup(decoder->markers->tracks, &key);
    if (!track)
        return;
    pass_gaps(decoder, track, event->time);
    ts_slices_leave(track->slices, event->time, FALSE);
}

static void add_instant(const Decoder *decoder, guint task, const TsEvent *event, guint index, TsText name)
{
    ts_instants_append(
        want_track(decoder, track_key(decoder, task, TS_MARKER_INSTANTS, (TsText){0}))->instants,
        &(TsInstant){event->time, ts_labels_add(decoder->markers->labels, name), index, TS_NO_LINK});
}

static void add_sample(const Decoder *decoder, guint task, const TsEvent *event, TsText name, double value)
{
    ts_counter_append(want_track(decoder, track_key(decoder, task, TS_MARKER_COUNTER, name))->counter,
                      event->time, value);
}

/* Takes the part of `rest` before its first bar. */
static TsText next_part(TsText *rest)
{
    const char *bar = rest->length ? memchr(rest->bytes, '|', rest->length) : NULL;
    const TsText part = {rest->bytes, bar ? (gsize)(bar - rest->bytes) : rest->length};
    *rest = bar ? (TsText){bar + 1, rest->length - part.length - 1} : (TsText){0};
    return part;
}

static gboolean parse_number(TsText text, double *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    char *end;
    if (text.length == 0 || text.length >= sizeof digits)
        return FALSE;
    memcpy(digits, text.bytes, text.length);
    *value = g_ascii_strtod(digits, &end);
    return *end == '\0';
}

/* Android's forms: B|pid|name, E, E|pid, I|pid|name and C|pid|name|value. */
static gboolean decode_atrace(const Decoder *decoder, guint task, const TsEvent *event, guint index,
                              TsText rest)
{
    const TsMarkerTrack slices = slices_of_thread(decoder, task);
    const TsText kind = next_part(&rest);
    double pid;
    double value;
    if (ts_text_equals(kind, "E")) {
        end_slice(decoder, slices, event);
        return TRUE;
    }
    if (!parse_number(next_part(&rest), &pid) || !(pid >= 0 && pid <= G_MAXINT32))
        return FALSE;
    if (ts_text_equals(kind, "B")) {
        begin_slice(decoder, slices, event, index, rest);
        return TRUE;
    }
    if (ts_text_equals(kind, "I")) {
        add_instant(decoder, task, event, index, rest);
        return TRUE;
    }
    const TsText name = next_part(&rest);
    if (!ts_text_equals(kind, "C") || !parse_number(next_part(&rest), &value))
        return FALSE;
    /* A counter is its process's, whichever thread sets it. In a pid namespace, the marker has another id. */
    const gint32 tgid = task == TS_NO_TASK ? TS_NO_PID : decoder->schedule->tasks[task]->tgid;
    add_sample(decoder, task_of(decoder, tgid > 0 ? tgid : (gint32)pid, event->time, task), event, name, value);
    return TRUE;
}

static void on_text(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsText text = ts_event_text(event, fields[0]);
    while (text.length > 0 && g_ascii_isspace(text.bytes[text.length - 1]))
        text.length--;
    const guint task = logger_of(state, event);
    if (text.length > 0 && !decode_atrace(state, task, event, index, text))
        add_instant(state, task, event, index, text);
}

static void on_user_event(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_instant(state, logger_of(state, event), event, index, ts_text_of(event->klass->name));
}

/* The slice is called by the event's own text if it has one, and else by the event. */
static void on_named_begin(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const TsText own = ts_event_text(event, fields[0]);
    begin_slice(state, slices_of_thread(state, logger_of(state, event)), event, index,
                own.length > 0 ? own : ts_text_of(event->klass->name));
}

static void on_named_end(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    end_slice(state, slices_of_thread(state, logger_of(state, event)), event);
}

static guint owner_of_track(const Decoder *decoder, const TsEvent *event, const TsField *const *fields)
{
    const guint process = task_of(decoder, ts_event_int(event, fields[PID], -1), event->time, TS_NO_TASK);
    return task_of(decoder, ts_event_int(event, fields[TID], -1), event->time, process);
}

static TsMarkerTrack slices_of_track(const Decoder *decoder, const TsEvent *event, const TsField *const *fields)
{
    TsMarkerTrack key = track_key(decoder, owner_of_track(decoder, event, fields), TS_MARKER_SLICES,
                                  ts_event_text(event, fields[TRACK_NAME]));
    key.uuid = ts_event_int(event, fields[TRACK], 0);
    /* A named track may hang under a thread, and yet tell of work that goes on elsewhere. */
    key.is_of_thread =
        task_of(decoder, ts_event_int(event, fields[TID], -1), event->time, TS_NO_TASK) != TS_NO_TASK &&
        ts_event_text(event, fields[TRACK_NAME]).length == 0;
    return key;
}

static gboolean is_claimed(const TsEvent *event, const TsField *name, const TsField *const *fields)
{
    return ts_is_analyzer_event(ts_event_text(event, name), ts_event_text(event, fields[CATEGORY]));
}

static void on_track_begin(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (!is_claimed(event, fields[NAME], fields))
        begin_slice(state, slices_of_track(state, event, fields), event, index,
                    ts_event_text(event, fields[NAME]));
}

static void on_track_end(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    end_slice(state, slices_of_track(state, event, fields), event);
}

static void on_track_instant(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (!is_claimed(event, fields[NAME], fields))
        add_instant(state, owner_of_track(state, event, fields), event, index,
                    ts_event_text(event, fields[NAME]));
}

static void on_track_counter(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    if (!is_claimed(event, fields[TRACK_NAME], fields))
        add_sample(state, owner_of_track(state, event, fields), event, ts_event_text(event, fields[TRACK_NAME]),
                   ts_event_real(event, fields[VALUE]));
}

#define TRACK_FIELDS                                                     \
    {                                                                    \
        "tid", "pid", "name", "category", "track", "track_name", "value" \
    }

/* The rule for a class that holds markers, else NULL. */
static const TsEventRule *rule_for(const TsClass *klass)
{
    static const TsEventRule text_rule = {TS_MARKER_TEXT_EVENTS, on_text, {TS_MARKER_TEXT_FIELD}};
    static const TsEventRule user_rule = {NULL, on_user_event};
    static const TsEventRule track_rules[] = {
        {"begin", on_track_begin, TRACK_FIELDS},
        {"end", on_track_end, TRACK_FIELDS},
        {"instant", on_track_instant, TRACK_FIELDS},
        {"counter", on_track_counter, TRACK_FIELDS},
    };
    if (klass->flags & TS_CLASS_USER_SPACE)
        return g_str_has_prefix(klass->name, "lttng_ust_statedump:") ? NULL : &user_rule;
    for (guint i = 0; (klass->flags & TS_CLASS_TRACK_EVENT) && i < G_N_ELEMENTS(track_rules); i++)
        if (g_str_equal(track_rules[i].events, ts_class_short_name(klass)))
            return &track_rules[i];
    return ts_spellings_contain(TS_MARKER_TEXT_EVENTS, ts_class_short_name(klass)) ? &text_rule : NULL;
}

static gboolean is_named_by(const TsClass *klass, TsOptions *options, const char *option)
{
    const char *glob = ts_options_get(options, option, "");
    return *glob && (ts_glob_matches(glob, klass->name) || ts_glob_matches(glob, ts_class_short_name(klass)));
}

static gboolean names_both(TsOptions *options)
{
    return *ts_options_get(options, "begin-event", "") && *ts_options_get(options, "end-event", "");
}

static const TsEventRule *choose_rule(const TsClass *klass, TsOptions *options)
{
    static const TsEventRule begin = {NULL, on_named_begin, {"name|msg"}};
    static const TsEventRule end = {NULL, on_named_end};
    if (names_both(options) && is_named_by(klass, options, "end-event"))
        return &end;
    return names_both(options) && is_named_by(klass, options, "begin-event") ? &begin : rule_for(klass);
}

static void close_track(gpointer key, gpointer value, gpointer data)
{
    TsMarkerTrack *track = key;
    const Decoder *decoder = data;
    const gint64 end =
        track->task == TS_NO_TASK ? decoder->schedule->end : decoder->schedule->tasks[track->task]->death;
    if (track->slices) {
        pass_gaps(decoder, track, end);
        ts_slices_close(track->slices, end);
    }
    if (track->counter)
        ts_counter_close(track->counter, end);
}

static gpointer build(TsTrace *trace, gconstpointer options, GCancellable *cancellable)
{
    TsMarkers *markers =
        TS_NEW(TsMarkers, ts_labels_new(), g_hash_table_new_full(hash_track, tracks_equal, free_track, NULL),
               g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref));
    Decoder decoder = {
        .markers = markers, .schedule = ts_trace_schedule(trace), .store = ts_trace_store(trace)};
    g_autoptr(TsScan) scan = ts_scan_new(decoder.store);
    for (guint i = 0; i < decoder.store->n_classes; i++) {
        const TsEventRule *rule = choose_rule(&decoder.store->classes[i], (TsOptions *)options);
        if (rule)
            ts_scan_bind(scan, &decoder.store->classes[i], rule, &decoder);
    }
    g_autoptr(TsCoverage) coverage = ts_trace_coverage(trace, scan);
    decoder.coverage = coverage;
    ts_scan_run(scan, cancellable);
    g_hash_table_foreach(markers->tracks, close_track, &decoder);
    return markers;
}

const TsMarkers *ts_markers(TsTrace *trace, TsOptions *options, GCancellable *cancellable)
{
    static const TsKeyedLayerType layer = {build, free_markers};
    g_autofree char *key = names_both(options) ? g_strjoin("\n", ts_options_get(options, "begin-event", ""),
                                                           ts_options_get(options, "end-event", ""), NULL)
                                               : g_strdup("");
    return ts_trace_keyed_layer(trace, &layer, key, options, cancellable);
}

char *ts_describe_lack_of_slices(TsTrace *trace, TsOptions *options)
{
    static const char *const names[] = {"begin-event", "end-event"};
    const TsStore *store = ts_trace_store(trace);
    if (!names_both(options))
        return g_strdup(_("Slices come from B| and E| markers and from Perfetto’s track events. For other "
                          "events, name both a begin event and an end event."));
    for (guint option = 0; option < G_N_ELEMENTS(names); option++) {
        guint i = 0;
        while (i < store->n_classes &&
               !(store->classes[i].count > 0 && is_named_by(&store->classes[i], options, names[option])))
            i++;
        if (i == store->n_classes)
            return g_strdup_printf(_("The trace has no event that matches “%s”."),
                                   ts_options_get(options, names[option], ""));
    }
    return NULL;
}

static gboolean has_markers(const TsNeed *need, TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    for (guint i = 0; i < store->n_classes; i++)
        if (store->classes[i].count > 0 && rule_for(&store->classes[i]))
            return TRUE;
    return FALSE;
}

const TsNeed ts_need_markers = {
    .title = N_("Application markers"),
    .events = "tracing_mark_write",
    .is_met = has_markers,
    .command = "sudo trace-cmd record -e sched -e irq -e timer -e block -e workqueue sleep 5",
    .signals = "markers,irq,timers,block,workqueue",
};

const GPtrArray *ts_markers_of(const TsMarkers *markers, guint task)
{
    return g_hash_table_lookup(markers->by_task, GUINT_TO_POINTER(task));
}

/* A thread that only writes markers is a task too. */
static void on_any_marker(gpointer builder, const TsEvent *event, guint index, const TsField *const *fields)
{
    const gboolean is_track_event = event->klass->flags & TS_CLASS_TRACK_EVENT;
    const gint32 tid =
        is_track_event ? ts_event_int(event, fields[0], TS_NO_PID) : ts_builder_logger(builder, event);
    ts_builder_describe(builder, TS_SCHEDULER_LINUX, event->time,
                        &(TsThread){tid, TS_NO_PRIO, ts_event_text(event, fields[1])}, TS_NO_PID);
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    for (guint i = 0; i < store->n_classes; i++)
        if (rule_for(&store->classes[i]))
            ts_scan_bind(scan, &store->classes[i], &(TsEventRule){NULL, on_any_marker, {"tid", "procname"}},
                         builder);
    return NULL;
}

static const TsCoreDecoder marker_writers = {attach};
TS_REGISTER(ts_core_decoder_register, marker_writers)
