#include "readers/perfetto/payloads.h"

#include "readers/perfetto/payload-layouts.h"
#include "readers/perfetto/shape-keys.h"

enum {
    PROTOBUF_TYPE_INT64 = 3,
    MAX_SYMBOL_IID = 1 << 24, /* no kernel address is this low */
};

typedef struct {
    guint number;
    char *name;
    gboolean is_signed;
} FieldDescription;

typedef struct {
    char *name;
    guint n_fields;
    FieldDescription fields[];
} Description;

static void free_description(gpointer data)
{
    Description *description = data;
    for (guint i = 0; i < description->n_fields; i++)
        g_free(description->fields[i].name);
    g_free(description->name);
    g_free(description);
}

TsDescriptions *ts_descriptions_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_description);
}

static Description *new_description(const Pf__MessageDescription *message)
{
    const guint n_fields = MIN(message->n_fields, TS_DRAFT_MAX_VALUES);
    Description *description = g_malloc(sizeof *description + n_fields * sizeof(FieldDescription));
    description->name = ts_text_dup(ts_text_of_bytes(message->name));
    description->n_fields = n_fields;
    for (guint i = 0; i < n_fields; i++) {
        const Pf__FieldDescription *field = message->fields[i];
        description->fields[i] = (FieldDescription){field->number, ts_text_dup(ts_text_of_bytes(field->name)),
                                                    field->type == PROTOBUF_TYPE_INT64};
    }
    return description;
}

static gboolean descriptions_equal(const Description *a, const Description *b)
{
    if (a->n_fields != b->n_fields || !g_str_equal(a->name, b->name))
        return FALSE;
    for (const FieldDescription *x = a->fields, *y = b->fields; x < a->fields + a->n_fields; x++, y++)
        if (x->number != y->number || x->is_signed != y->is_signed || !g_str_equal(x->name, y->name))
            return FALSE;
    return TRUE;
}

static gboolean is_known(TsDescriptions *descriptions, const Pf__EventDescriptor *descriptor)
{
    const Description *known = g_hash_table_lookup(descriptions, GUINT_TO_POINTER(descriptor->payload_number));
    Description *offered = new_description(descriptor->message);
    const gboolean is_same = known && descriptions_equal(known, offered);
    free_description(offered);
    return is_same;
}

gboolean ts_descriptions_cover(TsDescriptions *descriptions, const Pf__Bundle *bundle)
{
    for (gsize i = 0; i < bundle->n_event_descriptors; i++)
        if (bundle->event_descriptors[i]->message && !is_known(descriptions, bundle->event_descriptors[i]))
            return FALSE;
    return TRUE;
}

void ts_descriptions_add(TsDescriptions *descriptions, const Pf__Bundle *bundle)
{
    for (gsize i = 0; i < bundle->n_event_descriptors; i++) {
        const Pf__EventDescriptor *descriptor = bundle->event_descriptors[i];
        if (descriptor->message)
            g_hash_table_insert(descriptions, GUINT_TO_POINTER(descriptor->payload_number),
                                new_description(descriptor->message));
    }
}

/* In place of a code address the file has the id of a symbol, which means nothing without the symbol. */
static void add_unsigned(const TsPayloadContext *context, TsDraft *draft, TsText name, TsFieldContent content,
                         guint64 number)
{
    if (content != TS_HOLDS_CODE_ADDRESS) {
        ts_draft_add_unsigned(draft, name, number)->flags = content == TS_HOLDS_POINTER ? TS_FIELD_HEX : 0;
        return;
    }
    const TsText symbol = ts_interned_texts_look_up(&context->symbols, number);
    if (symbol.length)
        ts_draft_add_text(draft, name, symbol);
    else if (number >= MAX_SYMBOL_IID)
        ts_draft_add_unsigned(draft, name, number)->flags = TS_FIELD_HEX;
}

static void add_declared(const TsPayloadContext *context, TsDraft *draft, const TsFieldLayout *layout,
                         const TsWireField *field)
{
    if (layout->type == PROTOBUF_C_TYPE_BYTES)
        ts_draft_add_text(draft, layout->name, field->bytes);
    else if (layout->type == PROTOBUF_C_TYPE_INT32)
        ts_draft_add_integer(draft, layout->name, (gint32)field->value);
    else if (layout->type == PROTOBUF_C_TYPE_INT64)
        ts_draft_add_integer(draft, layout->name, (gint64)field->value);
    else if (layout->type == PROTOBUF_C_TYPE_UINT32)
        ts_draft_add_unsigned(draft, layout->name, (guint32)field->value);
    else
        add_unsigned(context, draft, layout->name, layout->content, field->value);
}

static const FieldDescription *find_field(const Description *description, guint number)
{
    for (guint i = 0; description && i < description->n_fields; i++)
        if (description->fields[i].number == number)
            return &description->fields[i];
    return NULL;
}

static void add_undeclared_fields(const TsPayloadContext *context, TsText payload,
                                  const TsPayloadLayout *layout, const Description *description, TsDraft *draft)
{
    guint32 last_number = 0;
    guint n_repeats = 0;
    for (TsWireField field; draft->n_values < TS_DRAFT_MAX_VALUES && ts_take_wire_field(&payload, &field);) {
        if (ts_find_field_layout(layout, field.number))
            continue;
        const FieldDescription *described = find_field(description, field.number);
        TsText name =
            described ? ts_text_of(described->name) : ts_arena_printf(context->names, "field_%u", field.number);
        /* A field that comes again is the next element of an array, such as a system call's arguments. */
        n_repeats = field.number == last_number ? n_repeats + 1 : 0;
        last_number = field.number;
        if (n_repeats)
            name = ts_arena_printf(context->names, "%.*s_%u", (int)name.length, name.bytes, n_repeats);
        if (ts_draft_find(draft, name))
            continue;
        if (field.type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            ts_draft_add_text(draft, name, field.bytes);
        else if (field.type == PROTOBUF_C_WIRE_TYPE_VARINT && (!described || described->is_signed))
            ts_draft_add_integer(draft, name, (gint64)field.value);
        else if (field.type == PROTOBUF_C_WIRE_TYPE_VARINT)
            add_unsigned(context, draft, name, ts_field_content(draft->name, name), field.value);
    }
}

static void read_named(const TsPayloadContext *context, const Pf__NamedEvent *event, TsDraft *draft)
{
    draft->name = ts_text_of_bytes(event->name);
    for (gsize i = 0; i < event->n_fields; i++) {
        const Pf__NamedField *field = event->fields[i];
        const TsText name = ts_text_of_bytes(field->name);
        if (field->has_string_value)
            ts_draft_add_text(draft, name, ts_text_of_bytes(field->string_value));
        else if (field->has_int_value)
            ts_draft_add_integer(draft, name, field->int_value);
        else if (field->has_uint_value)
            add_unsigned(context, draft, name, ts_field_content(draft->name, name), field->uint_value);
    }
}

static TsText payload_of(const TsFtraceEvent *event)
{
    return (TsText){event->payload, event->payload_length};
}

static void read_undeclared(const TsPayloadContext *context, const TsFtraceEvent *event, TsDraft *draft)
{
    const Description *description =
        g_hash_table_lookup(context->descriptions, GUINT_TO_POINTER(event->payload_number));
    ts_arena_reset(context->names, TS_MADE_UP_NAMES_MEMORY);
    draft->name = description ? ts_text_of(description->name)
                              : ts_arena_printf(context->names, "perfetto_event_%u", event->payload_number);
    add_undeclared_fields(context, payload_of(event), NULL, description, draft);
}

/* Declared fields come first and by number, in whatever order the file has them. */
static void read_typed(const TsPayloadContext *context, const TsFtraceEvent *event,
                       const TsPayloadLayout *layout, TsDraft *draft)
{
    TsWireField fields[TS_MAX_DECLARED_FIELD + 1];
    guint32 present = 0; /* a bit for each number */
    gboolean has_undeclared = FALSE;
    gboolean has_code_address = FALSE;

    TsText rest = payload_of(event);
    for (TsWireField field; ts_take_wire_field(&rest, &field);) {
        if (ts_find_field_layout(layout, field.number)) {
            fields[field.number] = field;
            present |= 1U << field.number;
        } else {
            has_undeclared = TRUE;
        }
    }
    draft->name = layout->name;
    for (guint32 left = present; left; left &= left - 1) {
        const guint number = __builtin_ctz(left);
        add_declared(context, draft, &layout->fields[number], &fields[number]);
        has_code_address |= layout->fields[number].content == TS_HOLDS_CODE_ADDRESS;
    }
    if (has_undeclared) {
        ts_arena_reset(context->names, TS_MADE_UP_NAMES_MEMORY);
        add_undeclared_fields(context, payload_of(event), layout, NULL, draft);
    } else if (!has_code_address) {
        draft->shape_key = ts_key_of_typed_event(event->payload_number, present, event->has_flags);
    }
}

gboolean ts_draft_ftrace_payload(const TsPayloadContext *context, const TsFtraceEvent *event, TsDraft *draft)
{
    const TsPayloadLayout *layout = ts_find_payload_layout(event->payload_number);
    if (layout)
        read_typed(context, event, layout, draft);
    else if (event->payload_number == TS_PAYLOAD_NAMED)
        read_named(context, event->named, draft);
    else if (event->payload_number != TS_PAYLOAD_NONE)
        read_undeclared(context, event, draft);
    return event->payload_number != TS_PAYLOAD_NONE;
}
