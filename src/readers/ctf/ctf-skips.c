#include "readers/ctf/ctf-skips.h"

#include "readers/ctf/ctf-values.h"
#include "store/store.h"

const bt_event_class *ts_ctf_find_skip_type(const bt_stream_class *type)
{
    for (guint64 i = 0; i < bt_stream_class_get_event_class_count(type); i++) {
        const bt_event_class *each = bt_stream_class_borrow_event_class_by_index_const(type, i);
        if (g_strcmp0(bt_event_class_get_name(each), "hook_skipped") == 0)
            return each;
    }
    return NULL;
}

/* NULL if it has none of that name and kind. */
static const bt_field *find_field(const bt_event *event, const char *name, TsCtfKind kind)
{
    const bt_field *payload = bt_event_borrow_payload_field_const(event);
    const bt_field *field =
        payload ? bt_field_structure_borrow_member_field_by_name_const(payload, name) : NULL;
    return field && ts_ctf_kind_of(bt_field_borrow_class_const(field)) == kind ? field : NULL;
}

void ts_ctf_read_skip(const bt_event *event, gint64 time, GArray *losses)
{
    const bt_field *since = find_field(event, "since", TS_CTF_UNSIGNED);
    const bt_field *count = find_field(event, "count", TS_CTF_UNSIGNED);
    const bt_field *name = find_field(event, "event", TS_CTF_STRING);
    if (!since || !count || !name)
        return;
    const TsLoss loss = {
        .begin = MIN((gint64)ts_ctf_integer(since, TS_CTF_UNSIGNED), time),
        .end = time,
        .count = MIN(ts_ctf_integer(count, TS_CTF_UNSIGNED), G_MAXUINT32),
        .buffer = ts_buffer_of_class(bt_field_string_get_value(name)),
        .cause = TS_GAP_SKIPPED,
    };
    g_array_append_val(losses, loss);
}
