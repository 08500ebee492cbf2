#include "engine.h"

const TsPluginHost *host;

void oob_start(const TsPluginHost *functions)
{
    host = functions;
    schedule_translate_rules();
}

gboolean translate_rule(const Rule *rule, TsPluginRule *translated)
{
    const Events *events = &dialect.events[rule->meaning];
    *translated = (TsPluginRule){events->names, rule->handle};
    memcpy(translated->fields, events->fields, sizeof events->fields);
    return events->names != NULL;
}

gboolean has_events(TsPluginTrace *trace, Meaning meaning)
{
    const char *names = dialect.events[meaning].names;
    return names && host->has_event(trace, names, NULL);
}
