#include "readers/perfetto/payload-layouts.h"

#include "src/readers/perfetto/messages.pb-c.h"

enum {
    N_PAYLOAD_NUMBERS = 1024
};

static gboolean is_code_address(TsText event_name, TsText name)
{
    if (ts_text_equals(name, "func"))
        return ts_text_equals(event_name, "funcgraph_entry") || ts_text_equals(event_name, "funcgraph_exit");
    return ts_text_equals(name, "callsite") || ts_text_equals(name, "callback") ||
           ts_text_equals(name, "caller") || ts_text_equals(name, "call_site") ||
           ts_text_equals(name, "function") || ts_text_equals(name, "fun");
}

TsFieldContent ts_field_content(TsText event_name, TsText field_name)
{
    if (is_code_address(event_name, field_name))
        return TS_HOLDS_CODE_ADDRESS;
    const gboolean is_pointer = ts_text_equals(field_name, "hrtimer") || ts_text_equals(field_name, "timer") ||
                                ts_text_equals(field_name, "work");
    return is_pointer ? TS_HOLDS_POINTER : TS_HOLDS_NUMBER;
}

static const TsPayloadLayout *new_layout(const ProtobufCFieldDescriptor *payload)
{
    const ProtobufCMessageDescriptor *message = payload->descriptor;
    TsPayloadLayout *layout = g_new0(TsPayloadLayout, 1);

    layout->name = ts_text_of(payload->name);
    for (guint i = 0; i < message->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->fields[i];
        const TsText name = ts_text_of(field->name);
        g_assert(field->id <= TS_MAX_DECLARED_FIELD);
        layout->fields[field->id] =
            (TsFieldLayout){.name = name, .type = field->type, .content = ts_field_content(layout->name, name)};
    }
    return layout;
}

const TsPayloadLayout *ts_find_payload_layout(guint32 number)
{
    static const TsPayloadLayout *layouts[N_PAYLOAD_NUMBERS];
    static gsize is_filled;

    if (g_once_init_enter(&is_filled)) {
        for (guint i = 0; i < pf__typed_payloads__descriptor.n_fields; i++) {
            const ProtobufCFieldDescriptor *payload = &pf__typed_payloads__descriptor.fields[i];
            g_assert(payload->id < N_PAYLOAD_NUMBERS);
            layouts[payload->id] = new_layout(payload);
        }
        g_once_init_leave(&is_filled, TRUE);
    }
    return number < N_PAYLOAD_NUMBERS ? layouts[number] : NULL;
}
