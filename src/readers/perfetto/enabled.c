#include "readers/perfetto/enabled.h"

#include "readers/text/text-cursor.h"

/* An older Perfetto may pass over an event that it cannot enable, and not say so. */
#define MIN_TRUSTED_VERSION 30

static char *dup_short_name(ProtobufCBinaryData name)
{
    return ts_text_dup(ts_text_after_last(ts_text_of_bytes(name), '/'));
}

static void remove_names(TsEnabledEvents *events, const ProtobufCBinaryData *names, gsize n_names)
{
    for (gsize i = 0; i < n_names; i++) {
        g_autofree char *name = dup_short_name(names[i]);
        g_hash_table_remove(events->names, name);
    }
}

void ts_enabled_events_read(TsEnabledEvents *events, const Pf__Packet *packet)
{
    for (gsize i = 0; packet->trace_config && i < packet->trace_config->n_data_sources; i++) {
        const Pf__DataSourceConfig *source = packet->trace_config->data_sources[i]->config;
        const Pf__FtraceConfig *ftrace = source ? source->ftrace_config : NULL;
        for (gsize k = 0; ftrace && k < ftrace->n_ftrace_events; k++)
            g_hash_table_add(events->names, dup_short_name(ftrace->ftrace_events[k]));
    }
    if (packet->system_info) {
        TsText text = ts_text_of_bytes(packet->system_info->service_version);
        guint64 version;
        events->tells_failures |= ts_skip(&text, "Perfetto v") && ts_take_decimal(&text, G_MAXUINT, &version) &&
                                  version >= MIN_TRUSTED_VERSION;
    }
    const Pf__FtraceStats *stats = packet->ftrace_stats;
    if (stats) {
        events->has_stats = TRUE;
        remove_names(events, stats->unknown_events, stats->n_unknown_events);
        remove_names(events, stats->failed_events, stats->n_failed_events);
    }
}

void ts_enabled_events_note(const TsEnabledEvents *events, TsStoreWriter *store)
{
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(events->names, NULL);
    for (guint i = 0; events->has_stats && events->tells_failures && names[i]; i++)
        if (!strchr(names[i], '*'))
            ts_store_writer_note_enabled(store, ts_text_of(names[i]));
}
