/* Fields that the cores log alike. */
#include "oob-dialect.h"

OobParams params_of(const TsPluginEvent *event)
{
    const TsPluginField *word = &event->fields[0];
    const TsPluginField *param = &event->fields[1];
    const gint64 policy = integer_of(event, 0, oob_policy_parse(word->bytes, word->length));
    if (param->kind == TS_PLUGIN_BYTES || (event->flags & TS_PLUGIN_EVENT_RAW))
        return oob_params_decode(policy, param->bytes, param->size, event->flags & TS_PLUGIN_EVENT_BIG_ENDIAN);
    return oob_params_parse(policy, param->bytes, param->length);
}

void append_bits(char *text, size_t size, const char *label, guint32 bits, const char *const *names)
{
    const size_t used = strlen(text);
    g_snprintf(text + used, size - used, "%s=0x%x", label, bits);
    gboolean is_open = FALSE;
    for (guint bit = 0; names[bit]; bit++)
        if (bits & (1U << bit)) {
            g_strlcat(text, is_open ? "|" : "(", size);
            g_strlcat(text, names[bit], size);
            is_open = TRUE;
        }
    g_strlcat(text, is_open ? ")" : "", size);
}
