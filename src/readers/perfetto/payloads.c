#include "readers/perfetto/payloads.h"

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

void ts_payloads_init(TsPayloads *payloads)
{
    *payloads = (TsPayloads){g_hash_table_new_full(NULL, NULL, NULL, free_description)};
}

void ts_payloads_clear(TsPayloads *payloads)
{
    g_hash_table_unref(payloads->descriptions);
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

void ts_payloads_begin_bundle(TsPayloads *payloads, const Pf__Bundle *bundle, const TsSequence *sequence,
                              TsArena *arena)
{
    payloads->sequence = sequence;
    payloads->arena = arena;
    for (gsize i = 0; i < bundle->n_event_descriptors; i++) {
        const Pf__EventDescriptor *descriptor = bundle->event_descriptors[i];
        if (descriptor->message)
            g_hash_table_insert(payloads->descriptions, GUINT_TO_POINTER(descriptor->payload_number),
                                new_description(descriptor->message));
    }
}

static gboolean is_code_address(const TsDraft *draft, TsText name)
{
    if (ts_text_equals(name, "func"))
        return ts_text_equals(draft->name, "funcgraph_entry") || ts_text_equals(draft->name, "funcgraph_exit");
    return ts_text_equals(name, "callsite") || ts_text_equals(name, "callback") ||
           ts_text_equals(name, "caller") || ts_text_equals(name, "call_site") ||
           ts_text_equals(name, "function") || ts_text_equals(name, "fun");
}

/* In place of a code address the file has the id of a symbol, which means nothing without the symbol. */
static void add_unsigned(const TsPayloads *payloads, TsDraft *draft, TsText name, guint64 number)
{
    if (!is_code_address(draft, name)) {
        const gboolean is_pointer =
            ts_text_equals(name, "hrtimer") || ts_text_equals(name, "timer") || ts_text_equals(name, "work");
        ts_draft_add_unsigned(draft, name, number)->flags = is_pointer ? TS_FIELD_HEX : 0;
        return;
    }
    const TsText symbol = ts_sequence_look_up(payloads->sequence, TS_INTERNED_KERNEL_SYMBOL, number);
    if (symbol.length)
        ts_draft_add_text(draft, name, symbol);
    else if (number >= MAX_SYMBOL_IID)
        ts_draft_add_unsigned(draft, name, number)->flags = TS_FIELD_HEX;
}

static void add_declared_fields(const TsPayloads *payloads, const ProtobufCMessage *message, TsDraft *draft)
{
    const ProtobufCMessageDescriptor *descriptor = message->descriptor;
    for (guint i = 0; i < descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
        const TsText name = ts_text_of(field->name);
        gconstpointer member = G_STRUCT_MEMBER_P(message, field->offset);
        if (!G_STRUCT_MEMBER(protobuf_c_boolean, message, field->quantifier_offset))
            continue;
        if (field->type == PROTOBUF_C_TYPE_BYTES)
            ts_draft_add_text(draft, name, ts_text_of_bytes(*(const ProtobufCBinaryData *)member));
        else if (field->type == PROTOBUF_C_TYPE_INT32)
            ts_draft_add_integer(draft, name, *(const gint32 *)member);
        else if (field->type == PROTOBUF_C_TYPE_INT64)
            ts_draft_add_integer(draft, name, *(const gint64 *)member);
        else if (field->type == PROTOBUF_C_TYPE_UINT32)
            ts_draft_add_unsigned(draft, name, *(const guint32 *)member);
        else
            add_unsigned(payloads, draft, name, *(const guint64 *)member);
    }
}

static const FieldDescription *find_field(const Description *description, guint number)
{
    for (guint i = 0; description && i < description->n_fields; i++)
        if (description->fields[i].number == number)
            return &description->fields[i];
    return NULL;
}

/* `number` is the field's value, or the length of the bytes that are returned. */
static TsText read_wire_value(const ProtobufCMessageUnknownField *field, guint64 *number)
{
    TsText bytes = {(const char *)field->data, field->len};
    ts_take_varint(&bytes, number);
    return bytes;
}

static void add_undeclared_fields(const TsPayloads *payloads, const ProtobufCMessage *message,
                                  const Description *description, TsDraft *draft)
{
    guint n_repeats = 0;
    for (guint i = 0; i < message->n_unknown_fields && draft->n_values < TS_DRAFT_MAX_VALUES; i++) {
        const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
        const FieldDescription *described = find_field(description, field->tag);
        TsText name =
            described ? ts_text_of(described->name) : ts_arena_printf(payloads->arena, "field_%u", field->tag);
        guint64 number;
        const TsText bytes = read_wire_value(field, &number);
        /* A field that comes again is the next element of an array, such as a system call's arguments. */
        n_repeats = i > 0 && field[-1].tag == field->tag ? n_repeats + 1 : 0;
        if (n_repeats)
            name = ts_arena_printf(payloads->arena, "%.*s_%u", (int)name.length, name.bytes, n_repeats);
        if (ts_draft_find(draft, name))
            continue;
        if (field->wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
            ts_draft_add_text(draft, name, bytes);
        else if (field->wire_type == PROTOBUF_C_WIRE_TYPE_VARINT && (!described || described->is_signed))
            ts_draft_add_integer(draft, name, (gint64)number);
        else if (field->wire_type == PROTOBUF_C_WIRE_TYPE_VARINT)
            add_unsigned(payloads, draft, name, number);
    }
}

static void read_named(const TsPayloads *payloads, const Pf__NamedEvent *event, TsDraft *draft)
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
            add_unsigned(payloads, draft, name, field->uint_value);
    }
}

static gboolean read_undeclared(const TsPayloads *payloads, const ProtobufCMessageUnknownField *payload,
                                TsDraft *draft)
{
    guint64 length;
    const Description *description =
        g_hash_table_lookup(payloads->descriptions, GUINT_TO_POINTER(payload->tag));
    const ProtobufCMessage *message =
        payload->wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED
            ? ts_arena_unpack(payloads->arena, &pf__unnamed__descriptor, read_wire_value(payload, &length))
            : NULL;
    if (!message)
        return FALSE;
    draft->name = description ? ts_text_of(description->name)
                              : ts_arena_printf(payloads->arena, "perfetto_event_%u", payload->tag);
    add_undeclared_fields(payloads, message, description, draft);
    return TRUE;
}

gboolean ts_payloads_read(const TsPayloads *payloads, const Pf__FtraceEvent *event, TsDraft *draft)
{
    if (event->payload_case == PF__FTRACE_EVENT__PAYLOAD_GENERIC) {
        read_named(payloads, event->generic, draft);
        return TRUE;
    }
    if (event->payload_case == PF__FTRACE_EVENT__PAYLOAD__NOT_SET) {
        for (guint i = 0; i < event->base.n_unknown_fields; i++)
            if (read_undeclared(payloads, &event->base.unknown_fields[i], draft))
                return TRUE;
        return FALSE;
    }
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pf__ftrace_event__descriptor, event->payload_case);
    const ProtobufCMessage *message = G_STRUCT_MEMBER(const ProtobufCMessage *, event, field->offset);
    draft->name = ts_text_of(field->name);
    add_declared_fields(payloads, message, draft);
    add_undeclared_fields(payloads, message, NULL, draft);
    return TRUE;
}
