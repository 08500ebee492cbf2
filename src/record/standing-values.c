#include "record/standing-values.h"

#include "base/containers.h"
#include "base/ordering.h"

#define MAX_KEY_FIELDS 2
#define BYTES_OF_BOOKKEEPING 48 /* for each value, in the allocator and the hash table */

typedef enum {
    /* The kernel half writes it again if it was lost, and it matters only then. */
    OUTLASTS_LOSS = 1 << 0,
    /* Without a running task, the event would count as the recorder's own reading. */
    NEEDS_LOGGER = 1 << 1,
} RuleFlags;

typedef struct {
    TsEventId id;
    const char *key[MAX_KEY_FIELDS]; /* the fields that say what it is about; "pid" comes first */
    RuleFlags flags;
    gboolean (*is_void)(const TsPayload *payload); /* it ends the value and leaves none; may be NULL */
} Rule;

static gboolean did_not_throttle(const TsPayload *payload)
{
    return !payload->throttle_cfs_rq.throttled;
}

static gboolean comes_online(const TsPayload *payload)
{
    return payload->cpuhp_enter.target >= payload->cpuhp_enter.idx;
}

/* Every event that holds until the next about the same thing belongs here. */
static const Rule rules[] = {
    {TS_EVENT_sched_task_affinity, {"pid"}, OUTLASTS_LOSS},
    {TS_EVENT_sched_task_cgroup, {"pid"}, OUTLASTS_LOSS},
    {TS_EVENT_sched_cgroup_name, {"cgroup"}, OUTLASTS_LOSS},
    {TS_EVENT_throttle_cfs_rq, {"cgroup", "cpu"}, .is_void = did_not_throttle},
    {TS_EVENT_cpuhp_enter, {"cpu"}, .is_void = comes_online},
    {TS_EVENT_cpu_frequency, {"cpu_id"}, NEEDS_LOGGER},
    {TS_EVENT_cpu_idle, {"cpu_id"}},
    {TS_EVENT_sched_pelt_cfs, {"cpu"}},
    {TS_EVENT_sched_pelt_rt, {"cpu"}},
    {TS_EVENT_sched_pelt_dl, {"cpu"}},
    {TS_EVENT_sched_pelt_irq, {"cpu"}},
    {TS_EVENT_sched_pelt_thermal, {"cpu"}},
    {TS_EVENT_sched_util_est_cfs, {"cpu"}},
    {TS_EVENT_uclamp_util_cfs, {"cpu"}},
    {TS_EVENT_sched_cpu_capacity, {"cpu"}},
    {TS_EVENT_sched_pelt_se, {"pid"}},
    {TS_EVENT_sched_util_est_se, {"pid"}},
    {TS_EVENT_uclamp_util_se, {"pid"}},
    {TS_EVENT_sched_update_nr_running, {"cpu"}},
    {TS_EVENT_sched_balance_interval, {"cpu", "level"}},
    {TS_EVENT_sched_overloaded},
    {TS_EVENT_sched_overutilized},
    {TS_EVENT_sched_misfit, {"cpu"}},
};

typedef struct {
    guint64 id;
    guint64 subject[MAX_KEY_FIELDS];
} Key;

typedef struct {
    Key key;
    guint32 cpu;
    guint32 size; /* of the record with its fields */
    TsRecord record;
} Value;

typedef struct {
    const Rule *rule; /* or NULL */
    const TsRecordField *key[MAX_KEY_FIELDS];
    gboolean is_about_task; /* so it begins with a TsTaskName */
    GArray *pid_offsets;    /* guint */
} Class;

struct TsStandingValues {
    Class classes[TS_N_EVENTS];
    GHashTable *values; /* a set */
    gsize bytes;
    gboolean has_overflowed;
    GPtrArray *changes; /* TsRecords that end or alter older values, until they are settled */
    guint64 last_loss;
    gint32 *running; /* on each CPU; -1 if not known */
    guint n_cpus;
};

static guint hash_key(gconstpointer data)
{
    const Key *key = data;
    return (key->subject[0] * 1021 + key->subject[1]) * TS_N_EVENTS + key->id;
}

static gboolean keys_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Key)) == 0;
}

static void bind_class(Class *class, const GArray *fields)
{
    class->pid_offsets = TS_ARRAY_OF(guint);
    TS_FOR_EACH (const TsRecordField, field, fields) {
        if (g_str_has_suffix(field->name, "pid") && field->size == sizeof(gint32))
            g_array_append_val(class->pid_offsets, field->offset);
        for (guint i = 0; class->rule && i < MAX_KEY_FIELDS; i++)
            if (g_strcmp0(class->rule->key[i], field->name) == 0)
                class->key[i] = field;
    }
    for (guint i = 0; class->rule && i < MAX_KEY_FIELDS; i++)
        g_assert(!class->rule->key[i] == !class->key[i]);
    class->is_about_task = class->rule && g_strcmp0(class->rule->key[0], "pid") == 0;
}

TsStandingValues *ts_standing_values_new(const TsRecordSchema *schema)
{
    TsStandingValues *values =
        TS_NEW(TsStandingValues, .values = g_hash_table_new_full(hash_key, keys_equal, g_free, NULL),
               .changes = g_ptr_array_new_with_free_func(g_free), .running = g_new(gint32, schema->n_cpus),
               .n_cpus = schema->n_cpus);
    for (guint cpu = 0; cpu < schema->n_cpus; cpu++)
        values->running[cpu] = -1;
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        values->classes[rule->id].rule = rule;
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        bind_class(&values->classes[id], schema->classes[id].fields);
    return values;
}

void ts_standing_values_free(TsStandingValues *values)
{
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        g_array_unref(values->classes[id].pid_offsets);
    g_hash_table_unref(values->values);
    g_ptr_array_unref(values->changes);
    g_free(values->running);
    g_free(values);
}

static TsPayload *payload_of(const TsRecord *record)
{
    return (TsPayload *)(record + 1);
}

static Key key_of(const Class *class, const TsRecord *record)
{
    Key key = {record->id};
    for (guint i = 0; i < MAX_KEY_FIELDS && class->key[i]; i++) {
        const void *field = (const char *)payload_of(record) + class->key[i]->offset;
        key.subject[i] =
            class->key[i]->size == sizeof(guint64) ? *(const guint64 *)field : *(const guint32 *)field;
    }
    return key;
}

static gsize cost_of(gsize record_size)
{
    return offsetof(Value, record) + record_size + BYTES_OF_BOOKKEEPING;
}

static void keep(TsStandingValues *values, guint cpu, const TsRecord *record, gsize size)
{
    const Key key = key_of(&values->classes[record->id], record);
    Value *value = g_hash_table_lookup(values->values, &key);
    if (value && value->record.time > record->time)
        return;
    if (!value) {
        if (values->bytes + cost_of(size) > (gsize)TS_STANDING_VALUES_MIB << 20) {
            values->has_overflowed = TRUE;
            return;
        }
        values->bytes += cost_of(size);
        value = g_malloc(offsetof(Value, record) + size);
        *value = (Value){.key = key, .size = size};
        g_hash_table_add(values->values, value);
    }
    g_assert(size == value->size);
    value->cpu = cpu;
    memcpy((char *)value + offsetof(Value, record), record, size);
}

void ts_standing_values_take(TsStandingValues *values, guint cpu, const TsRecord *record, gsize size)
{
    if (record->id == TS_EVENT_sched_switch)
        values->running[cpu] = payload_of(record)->sched_switch.next_pid;
    else if (record->tid >= 0)
        values->running[cpu] = record->tid;

    const Rule *rule = values->classes[record->id].rule;
    if (rule)
        keep(values, cpu, record, size);
    if ((rule && rule->is_void && rule->is_void(payload_of(record))) || record->id == TS_EVENT_task_rename ||
        record->id == TS_EVENT_sched_process_free || record->id == TS_EVENT_sched_cgroup_move ||
        record->id == TS_EVENT_unthrottle_cfs_rq)
        g_ptr_array_add(values->changes, g_memdup2(record, size));
}

void ts_standing_values_note_loss(TsStandingValues *values, guint64 time)
{
    values->last_loss = MAX(values->last_loss, time);
}

/* NULL also if it is newer than the change. */
static Value *find_older(const TsStandingValues *values, Key key, const TsRecord *change)
{
    Value *value = g_hash_table_lookup(values->values, &key);
    return value && value->record.time <= change->time ? value : NULL;
}

static void forget(TsStandingValues *values, Key key, const TsRecord *change)
{
    const Value *value = find_older(values, key, change);
    if (!value)
        return;
    values->bytes -= cost_of(value->size);
    g_hash_table_remove(values->values, &key);
}

static void forget_task(TsStandingValues *values, const TsRecord *change)
{
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
        if (values->classes[rule->id].is_about_task)
            forget(values, (Key){rule->id, {payload_of(change)->sched_process_free.pid}}, change);
}

static void rename_task(const TsStandingValues *values, const TsRecord *change)
{
    const TS_PAYLOAD(task_rename) *rename = &payload_of(change)->task_rename;
    for (const Rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        const Value *value = find_older(values, (Key){rule->id, {rename->pid}}, change);
        if (value && values->classes[rule->id].is_about_task)
            ((TsTaskName *)payload_of(&value->record))->comm = rename->newcomm;
    }
}

static void move_tasks(const TsStandingValues *values, const TsRecord *change)
{
    const TS_PAYLOAD(sched_cgroup_move) *move = &payload_of(change)->sched_cgroup_move;
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, values->values);
    for (const Value *value; g_hash_table_iter_next(&iter, (gpointer *)&value, NULL);) {
        TS_PAYLOAD(sched_task_cgroup) *member = &payload_of(&value->record)->sched_task_cgroup;
        if (value->record.id == TS_EVENT_sched_task_cgroup && value->record.time <= change->time &&
            (move->threadgroup ? member->task.tgid : member->task.pid) == move->pid)
            member->cgroup = move->cgroup;
    }
}

static void apply(TsStandingValues *values, const TsRecord *change)
{
    const TS_PAYLOAD(unthrottle_cfs_rq) *queue = &payload_of(change)->unthrottle_cfs_rq;
    if (change->id == TS_EVENT_sched_process_free)
        forget_task(values, change);
    else if (change->id == TS_EVENT_task_rename)
        rename_task(values, change);
    else if (change->id == TS_EVENT_sched_cgroup_move)
        move_tasks(values, change);
    else if (change->id == TS_EVENT_unthrottle_cfs_rq)
        forget(values, (Key){TS_EVENT_throttle_cfs_rq, {queue->cgroup, queue->cpu}}, change);
    else
        forget(values, key_of(&values->classes[change->id], change), change);
}

TS_DEFINE_POINTER_ORDER(compare_records, TsRecord, TS_COMPARE(a->time, b->time))

void ts_standing_values_settle(TsStandingValues *values)
{
    g_ptr_array_sort(values->changes, compare_records);
    TS_FOR_EACH_POINTER (const TsRecord, change, values->changes)
        apply(values, change);
    g_ptr_array_set_size(values->changes, 0);
}

gboolean ts_standing_values_have_overflowed(const TsStandingValues *values)
{
    return values->has_overflowed;
}

void ts_standing_values_list_tasks(const TsStandingValues *values, const TsRecord *record, GHashTable *tasks)
{
    g_hash_table_add(tasks, GINT_TO_POINTER(record->tid));
    TS_FOR_EACH (const guint, offset, values->classes[record->id].pid_offsets)
        g_hash_table_add(tasks, GINT_TO_POINTER(*(const gint32 *)((const char *)payload_of(record) + *offset)));
}

/* The CPU on which the task runs, or -1. */
static int find_cpu(const TsStandingValues *values, gint32 pid)
{
    for (guint cpu = 0; cpu < values->n_cpus; cpu++)
        if (values->running[cpu] == pid)
            return cpu;
    return -1;
}

static void restate(const TsStandingValues *values, const Value *value, GHashTable *tasks,
                    TsRecordOutput *output)
{
    const Class *class = &values->classes[value->record.id];
    const gint32 pid = class->is_about_task ? (gint32)value->key.subject[0] : -1;
    const int own_cpu = class->is_about_task ? find_cpu(values, pid) : -1;
    if ((value->record.time < values->last_loss && !(class->rule->flags & OUTLASTS_LOSS)) ||
        (class->is_about_task && own_cpu < 0 && !g_hash_table_contains(tasks, GINT_TO_POINTER(pid))))
        return;
    g_autofree TsRecord *record = g_memdup2((const char *)value + offsetof(Value, record), value->size);
    *record = (TsRecord){.tid = -1, .id = record->id};
    /* As at any start, this tells of a task that never leaves its CPU. */
    if (own_cpu >= 0)
        record->tid = pid;
    else if ((class->rule->flags & NEEDS_LOGGER) && value->record.tid >= 0)
        record->tid = values->running[value->cpu];
    ts_record_output_add(output, own_cpu >= 0 ? (guint)own_cpu : value->cpu, record);
}

void ts_standing_values_write(const TsStandingValues *values, GHashTable *tasks, TsRecordOutput *output)
{
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, values->values);
    for (const Value *value; g_hash_table_iter_next(&iter, (gpointer *)&value, NULL);)
        restate(values, value, tasks, output);
}
