#include "readers/perfetto/bundles.h"

#include "readers/perfetto/payload-layouts.h"
#include "store/event.h"

enum {
    BUNDLE_EVENT = 2,
    EVENT_TIMESTAMP = 1,
    EVENT_PID = 2,
    EVENT_COMMON_FLAGS = 5,
};

static gboolean is_sound_payload(const TsWireField *payload, const TsPayloadLayout *layout)
{
    TsText rest = payload->bytes;
    for (TsWireField field; ts_take_wire_field(&rest, &field);) {
        const TsFieldLayout *declared = ts_find_field_layout(layout, field.number);
        if (declared &&
            field.type != (declared->type == PROTOBUF_C_TYPE_BYTES ? PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED
                                                                   : PROTOBUF_C_WIRE_TYPE_VARINT))
            return FALSE;
    }
    return payload->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED && rest.length == 0;
}

/* A field of unknown number may be anything, so it is the payload only if there is no other and it is sound. */
static gboolean take_payload(const TsWireField *field, TsArena *arena, TsFtraceEvent *event)
{
    if (field->number == TS_PAYLOAD_NAMED) {
        event->payload_number = TS_PAYLOAD_NAMED;
        event->named = ts_arena_unpack(arena, &pf__named_event__descriptor, field->bytes);
        return event->named && field->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    }
    const TsPayloadLayout *layout = ts_find_payload_layout(field->number);
    if (!is_sound_payload(field, layout))
        return !layout;
    if (layout || event->payload_number == TS_PAYLOAD_NONE) {
        event->payload_number = field->number;
        event->payload = field->bytes.bytes;
        event->payload_length = field->bytes.length;
    }
    return TRUE;
}

static gboolean take_event_field(const TsWireField *field, TsArena *arena, TsFtraceEvent *event)
{
    if (field->number == EVENT_TIMESTAMP) {
        event->timestamp = field->value;
    } else if (field->number == EVENT_PID) {
        event->pid = (gint32)field->value;
    } else if (field->number == EVENT_COMMON_FLAGS) {
        event->flags = field->value;
        event->has_flags = TRUE;
    } else {
        return take_payload(field, arena, event);
    }
    return field->type == PROTOBUF_C_WIRE_TYPE_VARINT;
}

static gboolean unpack_event(TsText bytes, TsArena *arena, TsFtraceEvent *event)
{
    *event = (TsFtraceEvent){.pid = TS_NO_PID};
    for (TsWireField field; ts_take_wire_field(&bytes, &field);)
        if (!take_event_field(&field, arena, event))
            return FALSE;
    return bytes.length == 0;
}

static gboolean is_event(const TsWireField *field)
{
    return field->number == BUNDLE_EVENT;
}

/* `n_other_bytes` is the size of all its other fields. */
static gboolean measure(TsText bytes, gsize *n_events, gsize *n_other_bytes)
{
    TsWireField field;
    for (gsize before = bytes.length; ts_take_wire_field(&bytes, &field); before = bytes.length) {
        if (is_event(&field))
            ++*n_events;
        else
            *n_other_bytes += before - bytes.length;
    }
    return bytes.length == 0;
}

gboolean ts_unpack_bundle(TsText bytes, TsArena *arena, TsBundle *bundle)
{
    gsize n_events = 0;
    gsize n_other_bytes = 0;
    if (!measure(bytes, &n_events, &n_other_bytes))
        return FALSE;
    TsFtraceEvent *events = ts_arena_allocate(arena, n_events * sizeof *events);
    char *others = ts_arena_allocate(arena, n_other_bytes);
    if (!events || !others)
        return FALSE;

    TsFtraceEvent *event = events;
    char *other = others;
    TsWireField field;
    for (const char *start = bytes.bytes; ts_take_wire_field(&bytes, &field); start = bytes.bytes) {
        if (!is_event(&field))
            other = mempcpy(other, start, bytes.bytes - start);
        else if (field.type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED ||
                 !unpack_event(field.bytes, arena, event++))
            return FALSE;
    }
    *bundle =
        (TsBundle){.message = ts_arena_unpack(arena, &pf__bundle__descriptor, ts_text_between(others, other)),
                   .events = events,
                   .n_events = n_events};
    return bundle->message != NULL;
}
