#include "record/record-metadata.h"

#include "config.h"
#include "ctf-writer/ctf-metadata.h"
#include "record/hook-table.h"

#include <sys/utsname.h>

static char *list_per_cpu(const TsMachine *machine, gsize member)
{
    GString *list = g_string_new(NULL);
    for (guint cpu = 0; cpu < machine->n_cpus; cpu++)
        g_string_append_printf(list, cpu ? ",%u" : "%u", G_STRUCT_MEMBER(guint, &machine->cpus[cpu], member));
    return g_string_free(list, FALSE);
}

/* Every event is described, so only this list tells one that never fired from one that could not. */
static char *list_events(const TsRecordSchema *schema, TsEventSet events)
{
    GString *list = g_string_new(NULL);
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        if (events.has[id])
            g_string_append_printf(list, list->len ? "|%s" : "%s", schema->classes[id].name);
    return g_string_free(list, FALSE);
}

static const char *type_of(const TsRecordField *field)
{
    if (field->kind == TS_RECORD_SIGNED)
        return field->size == sizeof(gint64) ? "int64_t" : "int32_t";
    if (field->kind == TS_RECORD_UNSIGNED)
        return field->size == sizeof(guint64) ? "uint64_t" : "uint32_t";
    return "string";
}

static void add_class(GString *metadata, const TsRecordClass *class, TsEventId id)
{
    g_autofree TsCtfField *fields = g_new0(TsCtfField, class->fields->len + 1);
    for (guint i = 0; i < class->fields->len; i++) {
        const TsRecordField *field = &g_array_index(class->fields, TsRecordField, i);
        fields[i] = (TsCtfField){type_of(field), field->name};
    }
    ts_ctf_metadata_add_class(metadata, class->name, id, class->has_stack, fields);
}

GString *ts_record_metadata(const TsRecordSchema *schema, TsEventSet enabled, const TsMachine *machine)
{
    struct utsname system;
    uname(&system);
    g_autofree char *capacities = list_per_cpu(machine, offsetof(TsMachineCpu, capacity));
    g_autofree char *top_khz = list_per_cpu(machine, offsetof(TsMachineCpu, top_khz));
    g_autofree char *clusters = list_per_cpu(machine, offsetof(TsMachineCpu, cluster));
    g_autofree char *nodes = list_per_cpu(machine, offsetof(TsMachineCpu, node));
    g_autofree char *enabled_events = list_events(schema, enabled);
    g_autofree char *groups = ts_signal_groups_format(ts_groups_of_events(&enabled), ",");
    const TsCtfVariable environment[] = {
        {"tracer_version", TS_VERSION},
        {"hostname", system.nodename},
        {"kernel_release", system.release},
        {"machine", system.machine},
        {"cpu_count", .number = machine->n_cpus},
        {"cpu_capacities", capacities},
        {"cpu_top_khz", top_khz},
        {"cpu_clusters", clusters},
        {"cpu_nodes", nodes},
        {"enabled_events", enabled_events},
        {"signal_groups", groups},
        {NULL},
    };
    GString *metadata = ts_ctf_metadata_new("monotonic", TRUE, environment);
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        add_class(metadata, &schema->classes[id], id);
    return metadata;
}
