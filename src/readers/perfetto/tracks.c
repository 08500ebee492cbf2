#include "readers/perfetto/tracks.h"

#include "readers/perfetto/packet-walk.h"
#include "readers/perfetto/shape-keys.h"
#include "readers/progress.h"

enum {
    TYPE_COUNTER = 4,
    MAX_ANCESTORS = 32,
};

typedef struct {
    guint64 uuid;
    guint64 parent;
    char *name;
    gint32 tid; /* or TS_NO_PID */
    gint32 pid;
    gboolean is_incremental;
    double unit;
    double sum;
} Track;

struct TsTracks {
    TsText file;
    gsize batch_size;
    gboolean has_searched;
    GHashTable *by_uuid;
    TsDraft draft;
    TsArena names; /* those that are made up for it */
};

static void free_track(gpointer data)
{
    g_free(((Track *)data)->name);
    g_free(data);
}

TsTracks *ts_tracks_new(TsText file, gsize batch_size)
{
    return TS_NEW(TsTracks, .file = file, .batch_size = batch_size,
                  .by_uuid = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_track, NULL));
}

void ts_tracks_free(TsTracks *tracks)
{
    g_hash_table_unref(tracks->by_uuid);
    ts_arena_clear(&tracks->names);
    g_free(tracks);
}

static Track *get_track(TsTracks *tracks, guint64 uuid)
{
    Track *track = g_hash_table_lookup(tracks->by_uuid, &uuid);
    if (!track) {
        track = g_new(Track, 1);
        *track = (Track){uuid, .tid = TS_NO_PID, .pid = TS_NO_PID, .unit = 1};
        g_hash_table_add(tracks->by_uuid, track);
    }
    return track;
}

/* A repeated descriptor adds to what is known. */
void ts_tracks_describe(TsTracks *tracks, const Pf__TrackDescriptor *descriptor)
{
    Track *track = get_track(tracks, descriptor->uuid);
    const ProtobufCBinaryData names[] = {descriptor->atrace_name, descriptor->static_name, descriptor->name};

    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].len) {
            g_free(track->name);
            track->name = g_strndup((const char *)names[i].data, names[i].len);
        }
    if (descriptor->has_parent_uuid)
        track->parent = descriptor->parent_uuid;
    if (descriptor->process && descriptor->process->has_pid)
        track->pid = descriptor->process->pid;
    if (descriptor->thread && descriptor->thread->has_tid) {
        track->tid = (gint32)descriptor->thread->tid;
        track->pid = descriptor->thread->has_pid ? descriptor->thread->pid : TS_NO_PID;
    }
    if (descriptor->counter) {
        track->is_incremental = descriptor->counter->is_incremental;
        track->unit = descriptor->counter->unit_multiplier ? (double)descriptor->counter->unit_multiplier : 1;
    }
}

static gboolean describe_if_new(const TsPacket *packet, gpointer data)
{
    TsTracks *tracks = data;
    const Pf__TrackDescriptor *descriptor = packet->message ? packet->message->track_descriptor : NULL;
    ts_progress_add(0);
    if (descriptor && !g_hash_table_contains(tracks->by_uuid, &descriptor->uuid))
        ts_tracks_describe(tracks, descriptor);
    return TRUE;
}

static Track *find_track(TsTracks *tracks, guint64 uuid)
{
    gsize end;
    if (uuid && !tracks->has_searched && !g_hash_table_contains(tracks->by_uuid, &uuid)) {
        tracks->has_searched = TRUE;
        const TsPacketWalk walk = {.batch_size = tracks->batch_size, .take = describe_if_new, .data = tracks};
        ts_walk_packets(tracks->file, &walk, &end);
    }
    return get_track(tracks, uuid);
}

/* The nearest of the track and its ancestors that names a thread or process, or the last one. */
static const Track *find_owner(TsTracks *tracks, const Track *track)
{
    for (guint i = 0; i < MAX_ANCESTORS && track->parent && track->pid == TS_NO_PID && track->tid == TS_NO_PID;
         i++)
        track = find_track(tracks, track->parent);
    return track;
}

static void add_annotation(TsDraft *draft, const Pf__Annotation *annotation, const TsSequence *sequence,
                           TsArena *arena)
{
    TsText name = annotation->has_name
                      ? ts_text_of_bytes(annotation->name)
                      : ts_sequence_look_up(sequence, TS_INTERNED_ANNOTATION_NAME, annotation->name_iid);
    if (ts_draft_find(draft, name))
        name = ts_arena_printf(arena, "debug.%.*s", (int)name.length, name.bytes);

    if (annotation->has_bool_value)
        ts_draft_add_integer(draft, name, annotation->bool_value);
    else if (annotation->has_uint_value)
        ts_draft_add_unsigned(draft, name, annotation->uint_value);
    else if (annotation->has_int_value)
        ts_draft_add_integer(draft, name, annotation->int_value);
    else if (annotation->has_double_value)
        ts_draft_add(draft, name, TS_FIELD_REAL)->real = annotation->double_value;
    else if (annotation->has_string_value)
        ts_draft_add_text(draft, name, ts_text_of_bytes(annotation->string_value));
    else if (annotation->has_pointer_value)
        ts_draft_add_unsigned(draft, name, annotation->pointer_value)->flags = TS_FIELD_HEX;
    else if (annotation->has_string_iid)
        ts_draft_add_text(draft, name,
                          ts_sequence_look_up(sequence, TS_INTERNED_ANNOTATION_STRING, annotation->string_iid));
}

static void add_names(TsDraft *draft, const Pf__TrackEvent *event, const TsSequence *sequence)
{
    TsText category = ts_text_of("");
    if (event->n_categories)
        category = ts_text_of_bytes(event->categories[0]);
    else if (event->n_category_iids)
        category = ts_sequence_look_up(sequence, TS_INTERNED_CATEGORY, event->category_iids[0]);
    ts_draft_add_text(draft, ts_text_of("name"),
                      event->has_name_iid
                          ? ts_sequence_look_up(sequence, TS_INTERNED_EVENT_NAME, event->name_iid)
                          : ts_text_of_bytes(event->name));
    ts_draft_add_text(draft, ts_text_of("category"), category);
}

static double take_sample(Track *track, const Pf__TrackEvent *event)
{
    const double value =
        event->has_double_counter_value ? event->double_counter_value : (double)event->counter_value;
    track->sum = value * track->unit + (track->is_incremental ? track->sum : 0);
    return track->sum;
}

const TsDraft *ts_tracks_draft_event(TsTracks *tracks, const Pf__TrackEvent *event, gint64 time,
                                     const TsSequence *sequence)
{
    static const char *const names[] = {NULL, "track_event:begin", "track_event:end", "track_event:instant",
                                        "track_event:counter"};
    if (event->type == 0 || event->type >= G_N_ELEMENTS(names))
        return NULL;
    Track *track = find_track(tracks, event->has_track_uuid ? event->track_uuid : sequence->default_track);
    const Track *owner = find_owner(tracks, track);

    TsDraft *draft = &tracks->draft;
    draft->name = ts_text_of(names[event->type]);
    draft->flags = TS_CLASS_TRACK_EVENT;
    draft->header.pid = owner->tid;
    draft->time = time;
    draft->cpu = TS_NO_CPU;
    draft->shape_key = event->n_annotations ? 0 : TS_KEY_OF_TRACK_EVENT + event->type;
    draft->n_values = 0;
    ts_arena_reset(&tracks->names, TS_MADE_UP_NAMES_MEMORY);
    ts_draft_add_unsigned(draft, ts_text_of("track"), track->uuid)->flags = TS_FIELD_HEX;
    ts_draft_add_unsigned(draft, ts_text_of("parent_track"), track->parent)->flags = TS_FIELD_HEX;
    ts_draft_add_text(draft, ts_text_of("track_name"), ts_text_of(track->name ? track->name : ""));
    add_names(draft, event, sequence);
    ts_draft_add_integer(draft, ts_text_of("tid"), owner->tid);
    ts_draft_add_integer(draft, ts_text_of("pid"), owner->pid);
    if (event->type == TYPE_COUNTER)
        ts_draft_add(draft, ts_text_of("value"), TS_FIELD_REAL)->real = take_sample(track, event);
    for (gsize i = 0; i < event->n_annotations && draft->n_values < TS_DRAFT_MAX_VALUES; i++)
        add_annotation(draft, event->annotations[i], sequence, &tracks->names);
    return draft;
}
