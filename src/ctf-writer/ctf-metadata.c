#include "ctf-writer/ctf-metadata.h"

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
                               "    byte_order = %s;\n"
                               "    packet.header := struct { uint32_t magic; uint64_t stream_instance_id; };\n"
                               "};\n"
                               "\n"
                               "clock { name = %s; freq = 1000000000; };\n"
                               "typealias integer {\n"
                               "    size = 64; align = 8; signed = false; map = clock.%s.value;\n"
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
                               "%s"
                               "};\n"
                               "\n"
                               "env {\n"
                               "    domain = \"kernel\";\n"
                               "    tracer_name = \"timeslice\";\n";

GString *ts_ctf_metadata_new(const char *clock, gboolean has_tids, const TsCtfVariable *environment)
{
    GString *metadata = g_string_new(NULL);
    g_string_printf(metadata, preamble, G_BYTE_ORDER == G_BIG_ENDIAN ? "be" : "le", clock, clock,
                    has_tids ? "    event.context := struct { int32_t _tid; };\n" : "");
    for (const TsCtfVariable *variable = environment; variable->name; variable++) {
        g_autofree char *escaped = variable->text ? g_strescape(variable->text, NULL) : NULL;
        if (escaped)
            g_string_append_printf(metadata, "    %s = \"%s\";\n", variable->name, escaped);
        else
            g_string_append_printf(metadata, "    %s = %u;\n", variable->name, variable->number);
    }
    return g_string_append(metadata, "};\n");
}

/* CTF readers drop a field's leading underscore, which keeps its name apart from the keywords. */
void ts_ctf_metadata_add_class(GString *metadata, const char *name, guint8 id, gboolean has_stack,
                               const TsCtfField *fields)
{
    g_string_append_printf(metadata, "\nevent {\n    name = \"%s\";\n    id = %u;\n", name, id);
    if (has_stack)
        g_string_append(metadata, "    context := struct { string _callstack_kernel; };\n");
    g_string_append(metadata, "    fields := struct {\n");
    for (const TsCtfField *field = fields; field->name; field++)
        g_string_append_printf(metadata, "        %s _%s;\n", field->type, field->name);
    g_string_append(metadata, "    };\n};\n");
}
