/* Events as a plugin sees them: in scans, and when it prints them. */
#include "model/logger.h"
#include "plugins/host/hosting.h"

#define MAX_PRINTED_BYTES 4096

G_STATIC_ASSERT(TS_PLUGIN_MAX_FIELDS <= TS_MAX_BOUND_FIELDS);

/* One rule on one class. */
typedef struct {
    const TsPluginRule *rule;
    gpointer state;
    TsPluginTrace *trace;
    const char *name;
    guint n_cpus;
    guint n_fields;
} Binding;

static const char *property_of(const TsStore *store, const char *key)
{
    const char *value = ts_store_property(store, key);
    return value ? value : "";
}

TsPluginTrace ts_plugin_trace_of(const TsStore *store, GCancellable *cancellable)
{
    const TsPluginFacts facts = {
        .begin = store->first_time,
        .end = store->last_time,
        .n_cpus = store->n_cpus,
        .clock = property_of(store, TS_PROPERTY_CLOCK),
        .machine = property_of(store, TS_PROPERTY_MACHINE),
        .kernel = property_of(store, TS_PROPERTY_KERNEL),
    };
    return (TsPluginTrace){.store = store, .facts = facts, .cancellable = cancellable};
}

static TsPluginField read_field(const TsEvent *event, const TsField *field)
{
    if (!ts_event_holds(event, field))
        return (TsPluginField){TS_PLUGIN_NULL, .bytes = ""};
    if (ts_field_is_integer(field))
        return (TsPluginField){TS_PLUGIN_INTEGER, ts_event_int(event, field, 0), .bytes = ""};
    if (field->type == TS_FIELD_REAL)
        return (TsPluginField){TS_PLUGIN_REAL, .real = ts_event_real(event, field), .bytes = ""};
    const TsText all = ts_event_bytes(event, field);
    if (field->type == TS_FIELD_TEXT)
        return (TsPluginField){TS_PLUGIN_TEXT, 0, 0, all.bytes, strnlen(all.bytes, all.length), all.length};
    return (TsPluginField){TS_PLUGIN_BYTES, 0, 0, all.bytes, all.length, all.length};
}

static TsPluginEvent read_event(const Binding *binding, const TsEvent *event, const TsField *const *fields,
                                TsPluginField *values)
{
    for (guint i = 0; i < binding->n_fields; i++)
        values[i] = read_field(event, fields[i]);
    const gboolean is_raw = *event->klass->print_format != '\0';
    return (TsPluginEvent){
        .name = binding->name,
        .time = event->time,
        .cpu = event->cpu < binding->n_cpus ? (gint32)event->cpu : TS_PLUGIN_NO_ID,
        .tid = MAX(ts_event_pid(event), TS_PLUGIN_NO_ID),
        .flags = (is_raw ? TS_PLUGIN_EVENT_RAW : 0) |
                 (event->klass->flags & TS_CLASS_BIG_ENDIAN ? TS_PLUGIN_EVENT_BIG_ENDIAN : 0),
        .fields = values,
    };
}

static guint count_fields(const char *const *names)
{
    guint n = TS_PLUGIN_MAX_FIELDS;
    while (n > 0 && !names[n - 1])
        n--;
    return n;
}

static void pass_on(gpointer data, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Binding *binding = data;
    TsPluginField values[TS_PLUGIN_MAX_FIELDS];
    TsPluginEvent seen = read_event(binding, event, fields, values);
    TsPluginTrace *trace = binding->trace;
    seen.index = index;
    /* The id that it is stamped with may be of a pid namespace. */
    if (seen.tid != TS_PLUGIN_NO_ID && trace->trace)
        seen.tid = ts_event_tid(ts_trace_schedule(trace->trace), event);
    else if (seen.tid != TS_PLUGIN_NO_ID && trace->is_following)
        seen.tid = ts_builder_logger(trace->builder, event);
    trace->event = trace->is_following ? event : NULL;
    trace->index = index;
    binding->rule->handle(binding->state, &seen);
    trace->event = NULL;
}

GPtrArray *ts_bind_plugin_rules(TsScan *scan, const TsStore *store, const TsPluginRule *rules, gpointer state,
                                TsPluginTrace *trace)
{
    GPtrArray *bindings = g_ptr_array_new_with_free_func(g_free);
    for (const TsPluginRule *rule = rules; rule && rule->events && rule->handle; rule++) {
        TsEventRule own = {.handle = pass_on};
        memcpy(own.fields, rule->fields, sizeof rule->fields);
        for (guint i = 0; i < store->n_classes; i++) {
            const TsClass *klass = &store->classes[i];
            if (!ts_class_matches(klass, rule->events))
                continue;
            Binding *binding = TS_NEW(Binding, rule, state, trace, ts_class_short_name(klass), store->n_cpus,
                                      count_fields(rule->fields));
            g_ptr_array_add(bindings, binding);
            ts_scan_bind(scan, klass, &own, binding);
        }
    }
    return bindings;
}

static const TsPluginPrinter *find_printer(const TsClass *klass)
{
    for (const GSList *link = ts_hosted(); link; link = link->next) {
        const TsPlugin *plugin = link->data;
        for (const TsPluginPrinter *each = plugin->printers; each && each->events && each->print; each++)
            if (ts_class_matches(klass, each->events))
                return each;
    }
    return NULL;
}

gboolean ts_print_with_plugins(const TsEventToPrint *events, guint n_events)
{
    const TsClass *klass = events->event.klass;
    const TsPluginPrinter *printer = find_printer(klass);
    if (!printer)
        return FALSE;
    const Binding binding = {
        .name = ts_class_short_name(klass), .n_cpus = TS_MAX_CPUS, .n_fields = count_fields(printer->fields)};
    const TsField *fields[TS_PLUGIN_MAX_FIELDS] = {0};
    for (guint i = 0; i < binding.n_fields; i++)
        fields[i] = printer->fields[i] ? ts_class_find_field(klass, printer->fields[i]) : NULL;

    gboolean any = FALSE;
    for (guint i = 0; i < n_events; i++) {
        TsPluginField values[TS_PLUGIN_MAX_FIELDS];
        const TsPluginEvent event = read_event(&binding, &events[i].event, fields, values);
        char text[MAX_PRINTED_BYTES];
        text[0] = '\0';
        if (printer->print(&event, text, sizeof text)) {
            *events[i].text = g_strndup(text, strnlen(text, sizeof text));
            any = TRUE;
        }
    }
    return any;
}

static const TsPluginFacts *facts(TsPluginTrace *trace)
{
    return &trace->facts;
}

static bool has_event(TsPluginTrace *trace, const char *events, const char *field)
{
    const TsClass *classes = trace->store->classes;
    for (guint i = 0; i < trace->store->n_classes; i++)
        if (ts_class_matches(&classes[i], events) && (!field || ts_class_find_field(&classes[i], field)))
            return true;
    return false;
}

static void scan(TsPluginTrace *trace, const TsPluginRule *rules, void *state)
{
    g_autoptr(TsScan) pass = ts_scan_new(trace->store);
    GPtrArray *bindings = ts_bind_plugin_rules(pass, trace->store, rules, state, trace);
    ts_scan_run(pass, trace->cancellable);
    g_ptr_array_unref(bindings);
}

void ts_host_fill_events(TsPluginHost *host)
{
    host->facts = facts;
    host->has_event = has_event;
    host->scan = scan;
}
