#include "analyses/interrupts/ipis.h"

#include "model/cpu-mask.h"
#include "model/sched-analyzer.h"

#define RAISE_TARGETS "target_cpus|target_mask"

typedef struct {
    TsTrace *trace;
    TsCpuInstants *ipis;
    GHashTable *addresses; /* Address */
    GArray *targets;
    TsMaskText mask_text;
} Reader;

typedef struct {
    gint64 address;
    gint32 label;
} Address;

/* Without the offset that ftrace prints after a function, or the newline that sched-analyzer leaves there. */
static gint32 label_name(const Reader *reader, TsText name)
{
    gsize length = 0;
    while (length < name.length && !strchr("+\n\t", name.bytes[length]))
        length++;
    name.length = length;
    return length == 0 || ts_text_equals(name, "0x0") ? TS_NO_LABEL
                                                      : (gint32)ts_labels_add(reader->ipis->labels, name);
}

static gint32 label_function(const Reader *reader, const TsEvent *event, const TsField *field)
{
    if (!ts_field_is_integer(field))
        return label_name(reader, ts_event_text(event, field));
    const gint64 address = ts_event_int(event, field, 0);
    Address *known = g_hash_table_lookup(reader->addresses, &address);
    if (!known) {
        const char *name = ts_symbols_find(ts_trace_symbols(reader->trace), address);
        g_autofree char *number = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)address);
        known = g_new(Address, 1);
        *known = (Address){address, label_name(reader, ts_text_of(name && address ? name : number))};
        g_hash_table_add(reader->addresses, known);
    }
    return known->label;
}

static void add_ipi(const Reader *reader, gint64 sender, gint64 target, TsInstant ipi)
{
    if (target < 0 || target >= TS_MAX_CPUS)
        return;
    ipi.link_cpu = target;
    ts_cpu_instants_append(reader->ipis, sender, &ipi);
}

enum {
    TARGET,
    CALLSITE,
    CALLBACK,
    SENDER,
    CATEGORY
};

static TsInstant read_functions(const Reader *reader, const TsEvent *event, guint index,
                                const TsField *const *fields)
{
    const gint32 callback = label_function(reader, event, fields[CALLBACK]);
    const guint32 otherwise = fields[CALLBACK] ? TS_PLAIN_IPI : TS_UNNAMED_IPI;
    return (TsInstant){event->time, callback == TS_NO_LABEL ? otherwise : (guint32)callback, index, TS_NO_LINK,
                       label_function(reader, event, fields[CALLSITE])};
}

static void read_single(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_ipi(state, event->cpu, ts_event_int(event, fields[TARGET], -1),
            read_functions(state, event, index, fields));
}

static void add_to_mask(const Reader *reader, const TsEvent *event, const TsField *mask, TsInstant ipi)
{
    ts_event_cpu_mask(event, mask, reader->mask_text, reader->targets);
    for (guint i = 0; i < reader->targets->len; i++)
        add_ipi(reader, event->cpu, g_array_index(reader->targets, guint, i), ipi);
}

static void read_mask(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    add_to_mask(state, event, fields[TARGET], read_functions(state, event, index, fields));
}

/* ARM's event has a reason in place of the functions. In a trace.dat that is only a pointer. */
static void read_raise(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    enum {
        MASK,
        REASON
    };
    const gint32 reason = label_name(state, ts_event_text(event, fields[REASON]));
    const guint32 label = reason == TS_NO_LABEL ? TS_UNNAMED_IPI : (guint32)reason;
    add_to_mask(state, event, fields[MASK], (TsInstant){event->time, label, index, TS_NO_LINK, TS_NO_LABEL});
}

/* A function that sched-analyzer resolved is the name of an annotation, whose value tells its role. */
static void read_analyzer_slice(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    enum {
        IS_CALLSITE = 1,
        IS_CALLBACK
    };
    if (!fields[TARGET] || !ts_text_equals(ts_event_text(event, fields[CATEGORY]), TS_ANALYZER_IPI))
        return;
    TsInstant ipi = read_functions(state, event, index, fields);
    const TsField *end = event->klass->fields + event->klass->n_fields;
    for (const TsField *field = MAX(fields[TARGET], fields[SENDER]) + 1; field < end; field++) {
        const gint64 role = ts_event_int(event, field, 0);
        const gint32 label = role == IS_CALLSITE || role == IS_CALLBACK
                                 ? label_name(state, ts_text_of(field->name))
                                 : TS_NO_LABEL;
        if (label != TS_NO_LABEL && role == IS_CALLSITE)
            ipi.argument = label;
        else if (label != TS_NO_LABEL)
            ipi.label = label;
    }
    add_ipi(state, ts_event_int(event, fields[SENDER], -1), ts_event_int(event, fields[TARGET], -1), ipi);
}

static gboolean has_analyzer_ipis(const TsStore *store)
{
    for (guint id = 0; id < store->n_classes; id++) {
        const TsClass *klass = &store->classes[id];
        if (klass->count > 0 && klass->flags & TS_CLASS_TRACK_EVENT && ts_class_find_field(klass, "TARGET_CPU"))
            return TRUE;
    }
    return FALSE;
}

/* A trace may tell of one IPI in several ways; the most telling is read. */
static void bind_carrier(Reader *reader, TsScan *scan)
{
    static const TsEventRule sends[] = {
        {"ipi_send_cpu", read_single, {"cpu", "callsite", "callback"}},
        {"ipi_send_cpumask", read_mask, {"cpumask", "callsite", "callback"}},
    };
    static const TsEventRule slice = {.handle = read_analyzer_slice,
                                      .fields = {"TARGET_CPU", "CALLSITE", "CALLBACK", "FROM_CPU", "category"}};
    static const TsEventRule raise = {"ipi_raise", read_raise, {RAISE_TARGETS, "reason"}};
    const TsStore *store = ts_trace_store(reader->trace);
    if (ts_scan_add_rules(scan, sends, G_N_ELEMENTS(sends), reader))
        return;
    reader->ipis->is_from_analyzer = has_analyzer_ipis(store);
    if (reader->ipis->is_from_analyzer)
        ts_bind_track_events(scan, store, "track_event:begin", &slice, reader);
    else
        ts_scan_add_rules(scan, &raise, 1, reader);
}

static void note_mask_text(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Reader *reader = state;
    if (ts_field_is_integer(fields[TARGET]) || !ts_text_can_be_cpu_list(ts_event_text(event, fields[TARGET])))
        reader->mask_text = TS_MASK_TEXT_IS_HEX;
}

/* One program printed all the masks of an event, so a single one that cannot be a list makes them all hex. */
static gboolean find_mask_text(Reader *reader, GCancellable *cancellable)
{
    static const TsEventRule send = {"ipi_send_cpumask", note_mask_text, {"cpumask"}};
    static const TsEventRule raise = {"ipi_raise", note_mask_text, {RAISE_TARGETS}};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(reader->trace));
    reader->mask_text = TS_MASK_TEXT_IS_LIST;
    if (!ts_scan_add_rules(scan, &send, 1, reader))
        ts_scan_add_rules(scan, &raise, 1, reader);
    return ts_scan_run(scan, cancellable);
}

static gpointer build(TsTrace *trace, GCancellable *cancellable)
{
    const TsStore *store = ts_trace_store(trace);
    g_autoptr(GHashTable) addresses = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) targets = TS_ARRAY_OF(guint);
    Reader reader = {trace, ts_cpu_instants_new(), addresses, targets};
    ts_labels_add(reader.ipis->labels, ts_text_of("(reschedule)"));
    ts_labels_add(reader.ipis->labels, ts_text_of("IPI"));
    g_autoptr(TsScan) scan = ts_scan_new(store);
    bind_carrier(&reader, scan);
    if (find_mask_text(&reader, cancellable))
        ts_scan_run(scan, cancellable);
    return reader.ipis;
}

const TsCpuInstants *ts_ipis(TsTrace *trace, GCancellable *cancellable)
{
    static const TsLayerType layer = {build, ts_cpu_instants_free};
    return ts_trace_layer(trace, &layer, cancellable);
}
