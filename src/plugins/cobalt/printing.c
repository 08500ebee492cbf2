/* The events that say more than their own print formats can. */
#include "cobalt.h"

OobParams params_of(const TsPluginEvent *event)
{
    const TsPluginField *word = &event->fields[FIELD_POLICY];
    const TsPluginField *param = &event->fields[FIELD_PARAM];
    const gint64 policy = integer_of(event, FIELD_POLICY, cobalt_policy_parse(word->bytes, word->length));
    if (param->kind == TS_PLUGIN_BYTES || (event->flags & TS_PLUGIN_EVENT_RAW))
        return cobalt_params_decode(policy, param->bytes, param->size,
                                    event->flags & TS_PLUGIN_EVENT_BIG_ENDIAN);
    return cobalt_params_parse(policy, param->bytes, param->length);
}

static bool print_params(const TsPluginEvent *event, char *text, size_t size)
{
    if (!(event->flags & TS_PLUGIN_EVENT_RAW) && event->fields[FIELD_PARAM].kind != TS_PLUGIN_BYTES)
        return false;
    const OobParams params = params_of(event);
    char printed[COBALT_PARAMS_TEXT_SIZE];
    cobalt_params_print(&params, printed);
    if (event->fields[FIELD_HANDLE].kind == TS_PLUGIN_INTEGER)
        g_snprintf(text, size, "pth=0x%" G_GINT64_MODIFIER "x %s", event->fields[FIELD_HANDLE].integer,
                   printed);
    else
        g_snprintf(text, size, "pid=%d %s", (int)integer_of(event, FIELD_PID, NO_ID), printed);
    return true;
}

/* Appends "state=0x48040(MAPPED|FPU|USER)". `names` go by bit. */
static void append_bits(char *text, size_t size, const char *label, guint32 bits, const char *const *names)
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

static bool print_state(const TsPluginEvent *event, char *text, size_t size)
{
    static const char *const states[] = {"SUSP",   "PEND",   "DELAY",   "READY", "DORMANT", "ZOMBIE",
                                         "MAPPED", "RELAX",  "MIGRATE", "HELD",  "BOOST",   "SSTEP",
                                         "LOCK",   "RRB",    "WARN",    "FPU",   "ROOT",    "WEAK",
                                         "USER",   "JOINED", "TRAPLB",  "DEBUG", "DBGSTOP", NULL};
    static const char *const infos[] = {"TIMEO",   "RMID",    "BREAK",  "KICKED", "WAKEN", "ROBBED",
                                        "CANCELD", "PIALERT", "SCHEDP", "CONTHI", NULL};
    /* Xenomai 3.0 also names the thread, which is worth keeping. */
    if (event->fields[0].kind != TS_PLUGIN_INTEGER || event->fields[1].kind != TS_PLUGIN_INTEGER ||
        event->fields[2].kind != TS_PLUGIN_NULL)
        return false;
    append_bits(text, size, "state", event->fields[0].integer, states);
    append_bits(text, size, " info", event->fields[1].integer, infos);
    return true;
}

const TsPluginPrinter printers[] = {
    {COBALT_PARAM_EVENTS, print_params, {PARAM_FIELDS}},
    {"cobalt_shadow_gohard|cobalt_shadow_hardened|cobalt_shadow_relaxed|cobalt_shadow_unmap|"
     "cobalt_thread_set_mode|cobalt_watchdog_signal",
     print_state,
     {"state", "info", "pid"}},
    {0},
};
