#include "readers/ctf/ctf-events.h"

#include "readers/ctf/ctf-values.h"
#include "readers/ctf/word-names.h"

#include <glib/gi18n.h>

/* perf marks each part of a call chain with a small negative number. */
#define PERF_CONTEXT_KERNEL ((guint64)-128)
#define PERF_CONTEXT_MAX ((guint64)-4095)

enum {
    RECENT_BITS = 8
};

typedef enum {
    ROOT_PAYLOAD,
    ROOT_SPECIFIC_CONTEXT,
    ROOT_COMMON_CONTEXT,
    N_ROOTS,
} Root;

typedef enum {
    COPY_INTEGER,
    COPY_REAL,
    COPY_STRING,
    COPY_WORD_NAME,
    COPY_LABELS, /* of an enumeration */
    COPY_INTEGERS,
    COPY_KERNEL_CALLS, /* of perf's call chain */
    COPY_BLOB,
    COPY_AS_TEXT,
} Method;

/* How one member of an event gets into the record. */
typedef struct {
    TsField field;
    Root root;
    guint member;
    Method method;
    TsCtfKind kind; /* of the value, or of an array's elements */
} Step;

/* Members that also go to the record's header or its slot. */
typedef enum {
    ROLE_PID,
    ROLE_FLAGS,
    ROLE_PREEMPT_COUNT,
    ROLE_CPU,
    N_ROLES,
} Role;

typedef struct {
    const bt_event_class *source;
    guint class_id;
    guint32 fixed_size;
    GArray *steps;
    gboolean has_contexts;
    const TsField *roles[N_ROLES]; /* each may be NULL */
} Plan;

struct TsCtfEvents {
    TsStreamWriter *out;
    TsClassFlags flags;
    GHashTable *plans; /* by bt_event_class */
    const Plan *recent[1 << RECENT_BITS];
    GString *record;
};

static void free_plan(gpointer data)
{
    Plan *plan = data;
    g_array_unref(plan->steps);
    g_free(plan);
}

TsCtfEvents *ts_ctf_events_new(TsStreamWriter *out, TsClassFlags flags)
{
    return TS_NEW(TsCtfEvents, .out = out, .flags = flags,
                  .plans = g_hash_table_new_full(NULL, NULL, NULL, free_plan), .record = g_string_new(""));
}

void ts_ctf_events_free(TsCtfEvents *events)
{
    g_hash_table_unref(events->plans);
    g_string_free(events->record, TRUE);
    g_free(events);
}

static TsFieldFlags hex_flag(const bt_field_class *type)
{
    return ts_ctf_is_hex(type) ? TS_FIELD_HEX : 0;
}

static void plan_array(Step *step, const bt_field_class *element)
{
    TsField *field = &step->field;

    step->kind = ts_ctf_kind_of(element);
    if (!ts_ctf_is_integer(step->kind))
        return;
    step->method = COPY_INTEGERS;
    field->element_size = ts_ctf_integer_size(element);
    /* Some writers give a task's name as bytes with no encoding. */
    if (field->element_size == 1 &&
        (g_str_has_suffix(field->name, "comm") || g_str_has_suffix(field->name, "name")))
        return;
    field->type = TS_FIELD_ARRAY;
    field->flags |= hex_flag(element) | (step->kind == TS_CTF_SIGNED ? TS_FIELD_SIGNED_ELEMENTS : 0);
}

static TsField text_field(const char *name, TsFieldFlags flags)
{
    return (TsField){name, TS_FIELD_TEXT, TS_PLACE_LOCATOR, flags, 0, sizeof(TsLocator), 1};
}

static Step plan_member(const char *name, const bt_field_class *type)
{
    const char *word_name = ts_ctf_original_member_name(name, type);
    if (word_name)
        return (Step){.field = text_field(word_name, 0), .method = COPY_WORD_NAME};

    Step step = {.field = text_field(name, 0), .method = COPY_AS_TEXT, .kind = ts_ctf_kind_of(type)};

    if (ts_ctf_is_integer(step.kind)) {
        step.method = COPY_INTEGER;
        step.field = (TsField){name, step.kind == TS_CTF_SIGNED ? TS_FIELD_SIGNED : TS_FIELD_UNSIGNED,
                               TS_PLACE_INLINE, hex_flag(type), .size = ts_ctf_integer_size(type)};
    } else if (step.kind == TS_CTF_FLOAT || step.kind == TS_CTF_DOUBLE) {
        step.method = COPY_REAL;
        step.field = (TsField){name, TS_FIELD_REAL, TS_PLACE_INLINE, .size = sizeof(double)};
    } else if (step.kind == TS_CTF_STRING) {
        step.method = COPY_STRING;
    } else if (step.kind == TS_CTF_BLOB) {
        step.method = COPY_BLOB;
        step.field.type = TS_FIELD_ARRAY;
        step.field.flags = TS_FIELD_HEX;
    } else if (step.kind == TS_CTF_ARRAY) {
        plan_array(&step, bt_field_class_array_borrow_element_field_class_const(type));
    }
    return step;
}

/* perf puts its own fields and ftrace's common ones in the payload. */
static gboolean is_added_by_tracer(const char *name)
{
    return g_str_has_prefix(name, "perf_") ||
           ts_spellings_contain("common_type|common_flags|common_preempt_count|common_pid", name);
}

static void plan_members(const bt_field_class *structure, Root root, GArray *own, GArray *contexts)
{
    for (guint i = 0; structure && i < bt_field_class_structure_get_member_count(structure); i++) {
        const bt_field_class_structure_member *member =
            bt_field_class_structure_borrow_member_by_index_const(structure, i);
        const char *name = bt_field_class_structure_member_get_name(member);
        const gboolean is_context = root != ROOT_PAYLOAD || is_added_by_tracer(name);
        const bt_field_class *type = bt_field_class_structure_member_borrow_field_class_const(member);
        Step step = plan_member(name, type);

        step.root = root;
        step.member = i;
        step.field.flags |= is_context ? TS_FIELD_CONTEXT : 0;
        g_array_append_val(is_context ? contexts : own, step);
        if (ts_ctf_is_enumeration(type)) {
            g_autofree char *label_name = g_strconcat(name, "_label", NULL);
            step.method = COPY_LABELS;
            step.field = text_field(g_intern_string(label_name), step.field.flags & TS_FIELD_CONTEXT);
            g_array_append_val(is_context ? contexts : own, step);
        } else if (g_str_equal(name, "perf_callchain") && step.method == COPY_INTEGERS) {
            step.method = COPY_KERNEL_CALLS;
            step.field.name = "callstack_kernel";
            g_array_append_val(contexts, step);
        }
    }
}

static const TsField *find_integer(const Plan *plan, const char *spellings, TsFieldFlags required)
{
    g_auto(GStrv) names = g_strsplit(spellings, "|", -1);
    for (GStrv name = names; *name; name++)
        for (guint i = 0; i < plan->steps->len; i++) {
            const TsField *field = &g_array_index(plan->steps, Step, i).field;
            if (ts_field_is_integer(field) && (field->flags & required) == required &&
                g_str_equal(field->name, *name))
                return field;
        }
    return NULL;
}

static guint add_class(const TsCtfEvents *events, const bt_event_class *source, const Plan *plan)
{
    g_autofree TsField *fields = g_new(TsField, plan->steps->len);
    for (guint i = 0; i < plan->steps->len; i++)
        fields[i] = g_array_index(plan->steps, Step, i).field;

    const char *name = bt_event_class_get_name(source);
    const gboolean is_pid_virtual = plan->roles[ROLE_PID] && g_str_equal(plan->roles[ROLE_PID]->name, "vtid");
    const TsClass klass = {
        .name = name ? name : "unnamed",
        .flags = events->flags | TS_CLASS_NATIVE | (is_pid_virtual ? TS_CLASS_VIRTUAL_PID : 0) |
                 (plan->roles[ROLE_FLAGS] ? TS_CLASS_HAS_FLAGS : 0),
        .n_fields = plan->steps->len,
        .fields = fields,
    };
    return ts_store_writer_add_class(events->out->store, &klass);
}

static Plan *make_plan(const TsCtfEvents *events, const bt_event_class *source)
{
    const bt_field_class *const roots[N_ROOTS] = {
        bt_event_class_borrow_payload_field_class_const(source),
        bt_event_class_borrow_specific_context_field_class_const(source),
        bt_stream_class_borrow_event_common_context_field_class_const(
            bt_event_class_borrow_stream_class_const(source)),
    };
    g_autoptr(GArray) contexts = TS_ARRAY_OF(Step);
    Plan *plan = g_new0(Plan, 1);

    plan->source = source;
    plan->steps = TS_ARRAY_OF(Step);
    for (Root root = 0; root < N_ROOTS; root++)
        plan_members(roots[root], root, plan->steps, contexts);
    g_array_append_vals(plan->steps, contexts->data, contexts->len);
    plan->has_contexts = contexts->len > 0;

    plan->fixed_size = sizeof(TsRecordHeader);
    for (guint i = 0; i < plan->steps->len; i++) {
        TsField *field = &g_array_index(plan->steps, Step, i).field;
        field->offset = plan->fixed_size;
        plan->fixed_size += field->size;
    }
    plan->roles[ROLE_PID] = find_integer(plan, "common_pid|perf_tid|tid|vtid", TS_FIELD_CONTEXT);
    plan->roles[ROLE_FLAGS] = find_integer(plan, "common_flags", TS_FIELD_CONTEXT);
    plan->roles[ROLE_PREEMPT_COUNT] = find_integer(plan, "common_preempt_count", TS_FIELD_CONTEXT);
    plan->roles[ROLE_CPU] = find_integer(plan, "perf_cpu|cpu_id|_cpu_id", 0);
    plan->class_id = add_class(events, source, plan);
    return plan;
}

static inline const Plan *get_plan(TsCtfEvents *events, const bt_event_class *source)
{
    const guint64 golden_ratio = 0x9e3779b97f4a7c15;
    const Plan **recent = &events->recent[(guintptr)source * golden_ratio >> (64 - RECENT_BITS)];
    if (G_LIKELY(*recent && (*recent)->source == source))
        return *recent;
    if (!g_hash_table_contains(events->plans, source))
        g_hash_table_insert(events->plans, (gpointer)source, make_plan(events, source));
    return *recent = g_hash_table_lookup(events->plans, source);
}

/* As g_string_set_size(), but with no call while there is room, and no terminator. */
static inline void resize(GString *record, gsize length)
{
    if (G_LIKELY(length < record->allocated_len))
        record->len = length;
    else
        g_string_set_size(record, length);
}

/* Returns the new bytes. */
static inline char *extend(GString *record, gsize n_bytes)
{
    resize(record, record->len + n_bytes);
    return record->str + record->len - n_bytes;
}

/* Stores the low `size` bytes of `value`. */
static inline void store_integer(char *at, guint64 value, guint size)
{
    const char *low = (const char *)&value + (G_BYTE_ORDER == G_BIG_ENDIAN ? sizeof value - size : 0);
    if (size == sizeof(guint32))
        memcpy(at, low, sizeof(guint32));
    else if (size == sizeof(guint64))
        memcpy(at, low, sizeof(guint64));
    else
        memcpy(at, low, size);
}

static void append_integers(const Step *step, const bt_field *array, GString *record)
{
    const guint size = step->field.element_size;
    gboolean is_wanted = TRUE;

    for (guint64 i = 0, n = bt_field_array_get_length(array); i < n; i++) {
        const guint64 value =
            ts_ctf_integer(bt_field_array_borrow_element_field_by_index_const(array, i), step->kind);
        if (step->method == COPY_KERNEL_CALLS && value >= PERF_CONTEXT_MAX) {
            is_wanted = value == PERF_CONTEXT_KERNEL;
        } else if (is_wanted) {
            store_integer(extend(record, size), value, size);
        }
    }
}

static inline void append_string(const bt_field *string, GString *record)
{
    const gsize length = bt_field_string_get_length(string);
    if (length)
        memcpy(extend(record, length), bt_field_string_get_value(string), length);
}

static inline void copy_member(const Step *step, const bt_field *member, GString *record)
{
    TsLocator locator = {record->len};

    switch (step->method) {
    case COPY_INTEGER:
        store_integer(record->str + step->field.offset, ts_ctf_integer(member, step->kind), step->field.size);
        return;
    case COPY_REAL:
        memcpy(record->str + step->field.offset, &(double){ts_ctf_real(member, step->kind)}, sizeof(double));
        return;
    case COPY_STRING:
        append_string(member, record);
        break;
    case COPY_WORD_NAME:
        locator.length = ts_ctf_read_word_name(member, extend(record, TS_CTF_NAME_SIZE));
        resize(record, locator.offset + locator.length);
        break;
    case COPY_LABELS:
        ts_ctf_append_labels(member, step->kind, record);
        break;
    case COPY_INTEGERS:
    case COPY_KERNEL_CALLS:
        append_integers(step, member, record);
        break;
    case COPY_BLOB:
        ts_ctf_append_blob(member, record);
        break;
    case COPY_AS_TEXT:
        ts_ctf_append_text(member, record);
        break;
    }
    locator.length = record->len - locator.offset;
    memcpy(record->str + step->field.offset, &locator, sizeof locator);
}

static inline gint64 role_value(const Plan *plan, Role role, const GString *record, gint64 fallback)
{
    const TsField *field = plan->roles[role];
    return field ? ts_load_integer((const guint8 *)record->str + field->offset, field->size,
                                   field->type == TS_FIELD_SIGNED, FALSE)
                 : fallback;
}

guint ts_ctf_check_cpu(TsStoreWriter *writer, guint64 cpu)
{
    if (cpu < TS_MAX_CPUS)
        return cpu;
    ts_store_writer_warn(writer, _("Some events name a CPU past the limit of %u. They are kept with no CPU."),
                         TS_MAX_CPUS);
    return TS_NO_CPU;
}

void ts_ctf_events_append(TsCtfEvents *events, const bt_event *event, gint64 time, guint packet_cpu)
{
    const Plan *plan = get_plan(events, bt_event_borrow_class_const(event));
    const bt_field *const roots[N_ROOTS] = {
        bt_event_borrow_payload_field_const(event),
        plan->has_contexts ? bt_event_borrow_specific_context_field_const(event) : NULL,
        plan->has_contexts ? bt_event_borrow_common_context_field_const(event) : NULL,
    };
    GString *record = events->record;
    resize(record, plan->fixed_size);
    TS_FOR_EACH (const Step, step, plan->steps)
        copy_member(step,
                    bt_field_structure_borrow_member_field_by_index_const(roots[step->root], step->member),
                    record);

    const TsRecordHeader header = {0, role_value(plan, ROLE_FLAGS, record, 0),
                                   role_value(plan, ROLE_PREEMPT_COUNT, record, 0),
                                   role_value(plan, ROLE_PID, record, TS_NO_PID)};
    const guint cpu = packet_cpu == TS_NO_CPU && plan->roles[ROLE_CPU]
                          ? ts_ctf_check_cpu(events->out->store, role_value(plan, ROLE_CPU, record, 0))
                          : packet_cpu;
    const guint32 size = MIN(record->len, TS_MAX_RECORD_SIZE);
    if (G_UNLIKELY(size < record->len))
        ts_store_writer_warn(events->out->store, _("Events of more than %u MiB are cut to that size."),
                             TS_MAX_RECORD_SIZE >> 20);
    memcpy(record->str, &header, sizeof header);
    memcpy(ts_stream_writer_append(events->out, time, cpu, plan->class_id, size), record->str, size);
}
