/* The events that say more than their own print formats can. */
#include "cobalt.h"

static bool print_params(const TsPluginEvent *event, char *text, size_t size)
{
    if (!(event->flags & TS_PLUGIN_EVENT_RAW) && event->fields[FIELD_PARAM].kind != TS_PLUGIN_BYTES)
        return false;
    const OobParams params = params_of(event);
    char printed[OOB_PARAMS_TEXT_SIZE];
    oob_params_print(&params, printed);
    if (event->fields[FIELD_HANDLE].kind == TS_PLUGIN_INTEGER)
        g_snprintf(text, size, "pth=0x%" G_GINT64_MODIFIER "x %s", event->fields[FIELD_HANDLE].integer,
                   printed);
    else
        g_snprintf(text, size, "pid=%d %s", (int)integer_of(event, FIELD_PID, NO_ID), printed);
    return true;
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
