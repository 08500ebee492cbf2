/* Signals in kernel events: LISA's, Android's, probes and our recorder's. */
#include "analyses/pelt/recorded.h"

#include "analyses/pelt/spellings.h"
#include "model/printk-events.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_LEVELS 16

/* The kernel keeps this flag in the top bit of a task's util_est. */
#define UTIL_AVG_UNCHANGED 0x80000000

typedef struct {
    const TsField *field;
    const char *name;
    const char *entity_name; /* when the row is a group's entity */
    gboolean is_estimate;
    const char *level_names[MAX_LEVELS];
} Value;

typedef struct {
    TsSignalSet *set;
    const TsSchedule *schedule;
    GPtrArray *bindings;
    GHashTable *last_updates; /* from TsSignal to the stamp of its last sample */
    GHashTable *group_counts; /* from a task group's address to its number of events */
    GPtrArray *own;           /* these three hold TsSpelling */
    GPtrArray *built_in;
    GPtrArray *unused; /* of the user's own */
    guint n_message_classes;
    guint message_bindings[TS_MAX_MESSAGE_CLASSES + 1]; /* where those of each class start */
    gint64 root_group;
    guint64 n_junk;
} Reader;

/* One spelling applied to one class. */
typedef struct {
    Reader *reader;
    const TsClass *klass;
    const TsField *roles[TS_N_ROLES];
    GArray *values;
} Binding;

static void free_binding(gpointer data)
{
    Binding *binding = data;
    g_array_unref(binding->values);
    g_free(binding);
}

static gint64 role_int(const Binding *binding, const TsEvent *event, TsRole role, gint64 fallback)
{
    return ts_event_int(event, binding->roles[role], fallback);
}

static const char *name_address(TsSignalSet *set, gint64 address)
{
    char text[24];
    g_snprintf(text, sizeof text, "0x%" G_GINT64_MODIFIER "x", (guint64)address);
    return ts_signal_set_intern(set, ts_text_of(text));
}

/* NULL for the CPU's own run queue. */
static const char *find_cgroup(const Binding *binding, const TsEvent *event, gboolean is_entity)
{
    const Reader *reader = binding->reader;
    const TsText path = ts_event_text(event, binding->roles[TS_ROLE_PATH]);
    if (path.length > 0 && !ts_text_equals(path, "/") && !ts_text_equals(path, "(null)"))
        return ts_signal_set_intern(reader->set, path);
    if (is_entity)
        return name_address(reader->set, role_int(binding, event, TS_ROLE_OWNED_QUEUE, 0));
    const gint64 group = role_int(binding, event, TS_ROLE_TASK_GROUP, reader->root_group);
    return group == reader->root_group ? NULL : name_address(reader->set, group);
}

static gboolean find_subject(const Binding *binding, const TsEvent *event, TsSubject *subject,
                             gboolean *is_entity)
{
    *subject = TS_TRACE_SUBJECT;
    *is_entity = FALSE;
    if (binding->roles[TS_ROLE_TID]) {
        const gint32 tid = role_int(binding, event, TS_ROLE_TID, TS_NO_PID);
        *is_entity = tid < 0 || role_int(binding, event, TS_ROLE_OWNED_QUEUE, 0) != 0;
        if (!*is_entity) {
            *subject = ts_find_subject(binding->reader->schedule, tid, event->time);
            return tid != 0;
        }
    } else if (!binding->roles[TS_ROLE_CPU]) {
        return TRUE;
    }
    const gint64 cpu = role_int(binding, event, TS_ROLE_CPU, event->cpu);
    if (cpu < 0 || cpu >= TS_MAX_CPUS) {
        binding->reader->n_junk++;
        return FALSE;
    }
    subject->cpu = cpu;
    subject->cgroup = find_cgroup(binding, event, *is_entity);
    return TRUE;
}

/* A probe that fires before the update logs the values of the last one, so they are dated back to it. */
static gboolean find_time(const Binding *binding, const TsEvent *event, gint64 *time, gint64 *stamp)
{
    *time = event->time;
    *stamp = 0;
    if (!binding->roles[TS_ROLE_NOW] || !binding->roles[TS_ROLE_LAST_UPDATE])
        return TRUE;
    *stamp = role_int(binding, event, TS_ROLE_LAST_UPDATE, 0);
    gint64 age;
    return *stamp != 0 && !__builtin_sub_overflow(role_int(binding, event, TS_ROLE_NOW, 0), *stamp, &age) &&
           !__builtin_sub_overflow(event->time, MAX(age, 0), time) && *time >= binding->reader->schedule->begin;
}

static gboolean is_new_update(Reader *reader, TsSignal *signal, gint64 stamp)
{
    gint64 *last = g_hash_table_lookup(reader->last_updates, signal);
    if (!last) {
        last = g_new0(gint64, 1);
        g_hash_table_insert(reader->last_updates, signal, last);
    }
    const gboolean is_new = *last != stamp;
    *last = stamp;
    return is_new;
}

static const char *name_at_level(TsSignalSet *set, Value *value, guint level)
{
    if (!value->level_names[level]) {
        g_autofree char *name = g_strdup_printf("%s_level%u", value->name, level);
        value->level_names[level] = ts_signal_set_intern(set, ts_text_of(name));
    }
    return value->level_names[level];
}

static double read_value(const TsEvent *event, const Value *value)
{
    const gint64 bits = value->is_estimate ? ts_event_int(event, value->field, 0) : 0;
    return bits & UTIL_AVG_UNCHANGED ? (double)(bits & (UTIL_AVG_UNCHANGED - 1))
                                     : ts_event_real(event, value->field);
}

static void read_event(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Binding *binding = state;
    Reader *reader = binding->reader;
    const gint64 level = role_int(binding, event, TS_ROLE_LEVEL, 0);
    TsSubject subject;
    gboolean is_entity;
    gint64 time;
    gint64 stamp;
    if (!role_int(binding, event, TS_ROLE_IF_SET, 1) || role_int(binding, event, TS_ROLE_IF_ZERO, 0) ||
        level < 0 || level >= MAX_LEVELS || !find_time(binding, event, &time, &stamp) ||
        !find_subject(binding, event, &subject, &is_entity))
        return;

    TS_FOR_EACH (Value, value, binding->values) {
        const char *name = is_entity ? value->entity_name : value->name;
        if (binding->roles[TS_ROLE_LEVEL])
            name = name_at_level(reader->set, value, level);
        TsSignal *signal = ts_signal_set_open(reader->set, subject, name);
        if (subject.tid != TS_NO_PID && !signal->comm && binding->roles[TS_ROLE_COMM])
            signal->comm =
                ts_signal_set_intern(reader->set, ts_event_text(event, binding->roles[TS_ROLE_COMM]));
        const double number = read_value(event, value);
        if (isfinite(number) && (stamp == 0 || is_new_update(reader, signal, stamp)))
            ts_counter_append(signal->counter, time, number);
    }
}

static gboolean bind_spelling(Reader *reader, const TsClass *klass, const TsSpelling *spelling)
{
    if (!ts_spellings_contain(spelling->events, ts_class_short_name(klass)))
        return FALSE;
    Binding binding = {reader, klass};
    for (guint role = 0; role < TS_N_ROLES; role++)
        binding.roles[role] = spelling->roles[role] ? ts_class_find_field(klass, spelling->roles[role]) : NULL;
    const TsRole owner = spelling->roles[TS_ROLE_TID] ? TS_ROLE_TID : TS_ROLE_CPU;
    if (spelling->roles[owner] && !ts_field_is_integer(binding.roles[owner]))
        return FALSE;

    g_autoptr(GArray) values = TS_ARRAY_OF(Value);
    for (guint i = 0; i < spelling->signals->len; i++) {
        g_autofree char *entity_name = g_strconcat("entity_", spelling->signals->pdata[i], NULL);
        const Value value = {ts_class_find_field(klass, spelling->fields->pdata[i]),
                             ts_signal_set_intern(reader->set, ts_text_of(spelling->signals->pdata[i])),
                             ts_signal_set_intern(reader->set, ts_text_of(entity_name)),
                             g_str_equal(spelling->signals->pdata[i], "util_est")};
        if (value.field)
            g_array_append_val(values, value);
    }
    if (values->len == 0)
        return FALSE;
    binding.values = g_steal_pointer(&values);
    g_ptr_array_add(reader->bindings, g_memdup2(&binding, sizeof binding));
    return TRUE;
}

/* A class that the user spells is not read by the built-in table as well. */
static void bind_class(Reader *reader, const TsClass *klass)
{
    gboolean is_own = FALSE;
    for (guint i = 0; i < reader->own->len; i++) {
        if (bind_spelling(reader, klass, reader->own->pdata[i])) {
            is_own = TRUE;
            g_ptr_array_remove(reader->unused, reader->own->pdata[i]);
        }
    }
    for (guint i = 0; !is_own && i < reader->built_in->len; i++)
        bind_spelling(reader, klass, reader->built_in->pdata[i]);
}

static void read_message(gpointer state, const TsEvent *event)
{
    Reader *reader = state;
    guint *starts = reader->message_bindings;
    const guint id = event->klass->id;
    if (id == reader->n_message_classes) {
        starts[id] = reader->bindings->len;
        bind_class(reader, event->klass);
        starts[++reader->n_message_classes] = reader->bindings->len;
    }
    for (guint i = starts[id]; i < starts[id + 1]; i++)
        read_event(reader->bindings->pdata[i], event, 0, NULL);
}

typedef struct {
    gint64 address;
    guint64 count;
} GroupCount;

/* Every update of a cgroup's run queue goes on to update the root's, so the root has the most events. */
static void count_group(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Binding *binding = state;
    Reader *reader = binding->reader;
    const GroupCount key = {role_int(binding, event, TS_ROLE_TASK_GROUP, 0)};
    GroupCount *group = g_hash_table_lookup(reader->group_counts, &key);
    if (!group) {
        group = g_memdup2(&key, sizeof key);
        g_hash_table_add(reader->group_counts, group);
    }
    const GroupCount *leader = g_hash_table_lookup(reader->group_counts, &reader->root_group);
    group->count++;
    if (!leader || group->count >= leader->count)
        reader->root_group = group->address;
}

TsCoverage *ts_read_signal_events(TsTrace *trace, const char *own_spellings, TsSignalSet *set,
                                  GCancellable *cancellable)
{
    static const TsEventRule counting_rule = {.handle = count_group};
    static const TsEventRule reading_rule = {.handle = read_event};
    g_autoptr(GPtrArray) bindings = g_ptr_array_new_with_free_func(free_binding);
    g_autoptr(GHashTable) last_updates = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) group_counts = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GPtrArray) own = ts_spellings_parse(own_spellings ? own_spellings : "", NULL);
    g_autoptr(GPtrArray) built_in = ts_spellings_built_in();
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_ptr_array_extend(unused, own, NULL, NULL);
    Reader reader = {set,   ts_trace_schedule(trace), bindings, last_updates, group_counts, own, built_in,
                     unused};
    const TsStore *store = ts_trace_store(trace);
    for (guint id = 0; id < store->n_classes; id++)
        if (store->classes[id].count > 0)
            bind_class(&reader, &store->classes[id]);

    g_autoptr(TsScan) counting = ts_scan_new(store);
    g_autoptr(TsScan) reading = ts_scan_new(store);
    TS_FOR_EACH_POINTER (Binding, binding, bindings) {
        if (binding->roles[TS_ROLE_TASK_GROUP])
            ts_scan_bind(counting, binding->klass, &counting_rule, binding);
        ts_scan_bind(reading, binding->klass, &reading_rule, binding);
    }
    G_GNUC_UNUSED g_autoptr(TsMessages) messages = ts_messages_new(reading, read_message, &reader);
    if (!ts_scan_run(counting, cancellable) || !ts_scan_run(reading, cancellable))
        return NULL;
    for (guint i = 0; i < unused->len; i++)
        g_ptr_array_add(
            set->notes,
            g_strdup_printf(_("The trace has no event “%s” with the fields that the spellings name."),
                            ((const TsSpelling *)unused->pdata[i])->events));
    if (reader.n_junk > 0)
        g_ptr_array_add(set->warnings, g_strdup(_("Samples with junk CPU numbers were dropped.")));
    return ts_trace_coverage(trace, reading);
}
