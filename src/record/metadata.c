#include "record/metadata.h"

#include "config.h"

#include <sys/utsname.h>

G_STATIC_ASSERT(TS_N_EVENTS <= G_MAXUINT8);

static const char preamble[] = "/* CTF 1.8 */\n"
                               "\n"
                               "typealias integer { size = 8; align = 8; signed = false; } := uint8_t;\n"
                               "typealias integer { size = 32; align = 8; signed = false; } := uint32_t;\n"
                               "typealias integer { size = 64; align = 8; signed = false; } := uint64_t;\n"
                               "typealias integer { size = 32; align = 8; signed = true; } := int32_t;\n"
                               "typealias integer { size = 64; align = 8; signed = true; } := int64_t;\n"
                               "\n"
                               "trace {\n"
                               "    major = 1;\n"
                               "    minor = 8;\n"
#if G_BYTE_ORDER == G_BIG_ENDIAN
                               "    byte_order = be;\n"
#else
                               "    byte_order = le;\n"
#endif
                               "    packet.header := struct { uint32_t magic; uint64_t stream_instance_id; };\n"
                               "};\n"
                               "\n"
                               "clock { name = monotonic; freq = 1000000000; };\n"
                               "typealias integer {\n"
                               "    size = 64; align = 8; signed = false; map = clock.monotonic.value;\n"
                               "} := timestamp_t;\n"
                               "\n"
                               "stream {\n"
                               "    packet.context := struct {\n"
                               "        timestamp_t timestamp_begin;\n"
                               "        timestamp_t timestamp_end;\n"
                               "        uint64_t content_size;\n"
                               "        uint64_t packet_size;\n"
                               "        uint64_t events_discarded;\n"
                               "        uint32_t cpu_id;\n"
                               "    };\n"
                               "    event.header := struct { uint8_t id; timestamp_t timestamp; };\n"
                               "    event.context := struct { int32_t _tid; };\n"
                               "};\n";

static void append_text(GString *metadata, const char *name, const char *value)
{
    g_autofree char *escaped = g_strescape(value, NULL);
    g_string_append_printf(metadata, "    %s = \"%s\";\n", name, escaped);
}

static void append_per_cpu(GString *metadata, const char *name, const TsMachine *machine, gsize member)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint cpu = 0; cpu < machine->n_cpus; cpu++)
        g_string_append_printf(list, cpu ? ",%u" : "%u", G_STRUCT_MEMBER(guint, &machine->cpus[cpu], member));
    append_text(metadata, name, list->str);
}

static void append_environment(GString *metadata, const TsMachine *machine)
{
    struct utsname system;
    uname(&system);
    g_string_append(metadata, "\nenv {\n");
    append_text(metadata, "domain", "kernel");
    append_text(metadata, "tracer_name", "timeslice");
    append_text(metadata, "tracer_version", TS_VERSION);
    append_text(metadata, "hostname", system.nodename);
    append_text(metadata, "kernel_release", system.release);
    append_text(metadata, "machine", system.machine);
    g_string_append_printf(metadata, "    cpu_count = %u;\n", machine->n_cpus);
    append_per_cpu(metadata, "cpu_capacities", machine, offsetof(TsMachineCpu, capacity));
    append_per_cpu(metadata, "cpu_top_khz", machine, offsetof(TsMachineCpu, top_khz));
    append_per_cpu(metadata, "cpu_clusters", machine, offsetof(TsMachineCpu, cluster));
    append_per_cpu(metadata, "cpu_nodes", machine, offsetof(TsMachineCpu, node));
    g_string_append(metadata, "};\n");
}

/* CTF readers drop a field's leading underscore, which keeps its name apart from the keywords. */
static void append_class(GString *metadata, const TsRecordClass *class, TsEventId id)
{
    g_string_append_printf(metadata, "\nevent {\n    name = \"%s\";\n    id = %u;\n", class->name, id);
    if (class->has_stack)
        g_string_append(metadata, "    context := struct { string _callstack_kernel; };\n");
    g_string_append(metadata, "    fields := struct {\n");
    for (guint i = 0; i < class->fields->len; i++) {
        const TsRecordField *field = &g_array_index(class->fields, TsRecordField, i);
        if (field->kind == TS_RECORD_SIGNED || field->kind == TS_RECORD_UNSIGNED)
            g_string_append_printf(metadata, "        %sint%u_t _%s;\n",
                                   field->kind == TS_RECORD_SIGNED ? "" : "u", field->size * 8, field->name);
        else
            g_string_append_printf(metadata, "        string _%s;\n", field->name);
    }
    g_string_append(metadata, "    };\n};\n");
}

char *ts_record_metadata(const TsRecordSchema *schema, const TsMachine *machine)
{
    GString *metadata = g_string_new(preamble);
    append_environment(metadata, machine);
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        append_class(metadata, &schema->classes[id], id);
    return g_string_free(metadata, FALSE);
}
