#include "record/fields.h"

#include "base/containers.h"
#include "base/units.h"
#include "ctf-writer/ctf-stream.h"

/* The kernel's task states. The low bits are the ones that it reports, as the letters below. */
#define STATE_REPORTED 0x7fU
#define STATE_IDLE 0x402U
#define STATE_RTLOCK_WAIT_OR_FROZEN 0x9000U

const char *ts_phase_name(TsPhase phase)
{
    static const char *const names[TS_N_PHASES] = {
        [TS_PHASE_NOHZ_IDLE_BALANCE] = "nohz_idle_balance",
        [TS_PHASE_RUN_REBALANCE_DOMAINS] = "run_rebalance_domains",
        [TS_PHASE_REBALANCE_DOMAINS] = "rebalance_domains",
        [TS_PHASE_BALANCE_FAIR] = "balance_fair",
        [TS_PHASE_PICK_NEXT_TASK_FAIR] = "pick_next_task_fair",
        [TS_PHASE_NEWIDLE_BALANCE] = "newidle_balance",
        [TS_PHASE_LOAD_BALANCE] = "load_balance",
    };
    return names[phase];
}

static const char *const verdict_names[TS_N_VERDICTS] = {
    [TS_VERDICT_ALLOWED] = "allowed",     [TS_VERDICT_AFFINITY] = "affinity",
    [TS_VERDICT_RUNNING] = "running",     [TS_VERDICT_MIGRATION_DISABLED] = "migration-disabled",
    [TS_VERDICT_THROTTLED] = "throttled", [TS_VERDICT_ASLEEP] = "asleep",
    [TS_VERDICT_CACHE_HOT] = "cache-hot", [TS_VERDICT_OTHER] = "other",
};

/* FALSE for a struct whose members are fields themselves. */
static gboolean find_kind(const struct btf *types, guint32 type_id, TsRecordFieldKind *kind)
{
    static const struct {
        const char *type;
        TsRecordFieldKind kind;
    } kinds[] = {
        {"__s32", TS_RECORD_SIGNED},
        {"__s64", TS_RECORD_SIGNED},
        {"__u32", TS_RECORD_UNSIGNED},
        {"__u64", TS_RECORD_UNSIGNED},
        {"", TS_RECORD_TEXT}, /* an array's type has no name */
        {"TsComm", TS_RECORD_TEXT},
        {"TsRequestKind", TS_RECORD_TEXT},
        {"TsVerdict", TS_RECORD_VERDICT},
        {"TsEventId", TS_RECORD_EVENT_NAME},
        {"TsTaskState", TS_RECORD_TASK_STATE},
        {"TsPhase", TS_RECORD_PHASE},
        {"TsCodeAddress", TS_RECORD_CODE_ADDRESS},
        {"TsCpuMask", TS_RECORD_CPU_MASK},
    };
    const char *name = btf__name_by_offset(types, btf__type_by_id(types, type_id)->name_off);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        *kind = kinds[i].kind;
        if (g_str_equal(name, kinds[i].type))
            return TRUE;
    }
    return FALSE;
}

static const struct btf_type *resolve(const struct btf *types, guint32 type_id)
{
    return btf__type_by_id(types, btf__resolve_type(types, type_id));
}

static void add_fields(GArray *fields, const struct btf *types, guint32 struct_id, guint offset)
{
    const struct btf_type *type = resolve(types, struct_id);
    g_assert(btf_is_struct(type));
    for (guint i = 0; i < btf_vlen(type); i++) {
        const struct btf_member *member = &btf_members(type)[i];
        TsRecordField field = {
            .name = btf__name_by_offset(types, member->name_off),
            .offset = offset + btf_member_bit_offset(type, i) / 8,
            .size = btf__resolve_size(types, member->type),
        };
        if (find_kind(types, member->type, &field.kind))
            g_array_append_val(fields, field);
        else
            add_fields(fields, types, member->type, field.offset);
    }
}

static gboolean is_number(const TsRecordField *field)
{
    return field->kind == TS_RECORD_SIGNED || field->kind == TS_RECORD_UNSIGNED;
}

static GArray *join_numbers(const GArray *fields)
{
    GArray *pieces = TS_ARRAY_OF(TsRecordField);
    TS_FOR_EACH (const TsRecordField, field, fields) {
        TsRecordField *last = pieces->len > 0 ? &g_array_index(pieces, TsRecordField, pieces->len - 1) : NULL;
        if (last && is_number(last) && is_number(field) && last->offset + last->size == field->offset)
            last->size += field->size;
        else
            g_array_append_val(pieces, *field);
    }
    return pieces;
}

TsRecordSchema *ts_record_schema_new(const struct btf *types, const TsSymbols *symbols, guint n_cpus,
                                     gboolean stacks)
{
    TsRecordSchema *schema = TS_NEW(TsRecordSchema, .symbols = symbols, .n_cpus = n_cpus);
    const struct btf_member *events = btf_members(resolve(types, btf__find_by_name(types, "TsPayload")));
    for (TsEventId id = 0; id < TS_N_EVENTS; id++) {
        schema->classes[id] = (TsRecordClass){
            .name = btf__name_by_offset(types, events[id].name_off),
            .has_stack = stacks && (id == TS_EVENT_sched_switch || id == TS_EVENT_sched_waking),
            .fields = TS_ARRAY_OF(TsRecordField),
        };
        add_fields(schema->classes[id].fields, types, events[id].type, 0);
        schema->classes[id].pieces = join_numbers(schema->classes[id].fields);
    }
    return schema;
}

void ts_record_schema_free(TsRecordSchema *schema)
{
    for (TsEventId id = 0; id < TS_N_EVENTS; id++) {
        g_array_unref(schema->classes[id].fields);
        g_array_unref(schema->classes[id].pieces);
    }
    g_free(schema);
}

static void append_state(GString *packet, TsTaskState state)
{
    if (state == TS_STATE_PREEMPTED)
        ts_ctf_append(packet, "R+", 2);
    else if ((state & STATE_IDLE) == STATE_IDLE)
        g_string_append_c(packet, 'I');
    else if (state & STATE_RTLOCK_WAIT_OR_FROZEN)
        g_string_append_c(packet, 'D');
    else
        g_string_append_c(packet, "RSDTtXZP"[g_bit_storage((state & STATE_REPORTED) << 1) - 1]);
}

static void append_cpu_list(GString *packet, const TsCpuMask *mask, guint n_cpus)
{
    gint64 cpus[TS_MAX_CPUS];
    guint n = 0;
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        if ((mask->words[cpu / 64] >> (cpu % 64)) & 1)
            cpus[n++] = cpu;
    ts_append_number_list(packet, cpus, n, ",", 2);
}

/* The frames between the tracepoint and our program. The program's own may have no name. */
static gboolean is_tracer_frame(const char *name)
{
    return !name || g_str_has_prefix(name, "bpf_") || g_str_has_prefix(name, "__bpf_") ||
           g_str_has_prefix(name, "__traceiter_");
}

static void append_stack(GString *packet, const TsSymbols *symbols, const TsStack *stack)
{
    const gboolean named = ts_symbols_count(symbols) > 0;
    const gsize start = packet->len;
    for (guint i = 0; i < TS_STACK_DEPTH && stack->frames[i]; i++) {
        /* After a call that never returns, the return address is already in the next function. */
        const TsCodeAddress call = stack->frames[i] - 1;
        if (packet->len > start)
            g_string_append_c(packet, '\n');
        else if (named && is_tracer_frame(ts_symbols_find(symbols, call)))
            continue;
        ts_symbols_append(symbols, call, packet);
    }
}

static void append_field(GString *packet, const TsRecordSchema *schema, const TsRecordField *field,
                         const void *value)
{
    switch (field->kind) {
    case TS_RECORD_SIGNED:
    case TS_RECORD_UNSIGNED:
        ts_ctf_append(packet, value, field->size);
        return;
    case TS_RECORD_TEXT:
        ts_ctf_append(packet, value, strnlen(value, field->size));
        break;
    case TS_RECORD_TASK_STATE:
        append_state(packet, *(const TsTaskState *)value);
        break;
    case TS_RECORD_PHASE:
        g_string_append(packet, ts_phase_name(*(const TsPhase *)value));
        break;
    case TS_RECORD_VERDICT:
        g_string_append(packet, verdict_names[*(const TsVerdict *)value]);
        break;
    case TS_RECORD_EVENT_NAME:
        g_string_append(packet, schema->classes[*(const TsEventId *)value].name);
        break;
    case TS_RECORD_CODE_ADDRESS:
        if (*(const TsCodeAddress *)value)
            ts_symbols_append(schema->symbols, *(const TsCodeAddress *)value, packet);
        break;
    case TS_RECORD_CPU_MASK:
        append_cpu_list(packet, value, schema->n_cpus);
        break;
    }
    g_string_append_c(packet, '\0');
}

void ts_record_schema_encode(const TsRecordSchema *schema, const TsRecord *record, GString *packet)
{
    const TsRecordClass *class = &schema->classes[record->id];
    if (class->has_stack) {
        if (record->stack_offset)
            append_stack(packet, schema->symbols, (const void *)((const char *)record + record->stack_offset));
        g_string_append_c(packet, '\0');
    }
    const TsRecordField *piece = (const TsRecordField *)class->pieces->data;
    for (guint left = class->pieces->len; left > 0; left--, piece++)
        append_field(packet, schema, piece, (const char *)(record + 1) + piece->offset);
}
