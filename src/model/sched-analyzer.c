#include "model/sched-analyzer.h"

#define LONGEST_NAME 31

static const struct {
    const char *theirs;
    const char *ours;
} suffixes[] = {
    {"util_avg", "util_avg"},
    {"load_avg", "load_avg"},
    {"runnable_avg", "runnable_avg"},
    {"uclamped_avg", "uclamped_avg"},
    {"uclamp_avg", "uclamped_avg"},
    {"util_est.enqueued", "util_est"},
    {"util_est.ewma", "util_est_ewma"},
    {"util_avg_rt", "util_avg_rt"},
    {"util_avg_dl", "util_avg_dl"},
    {"util_avg_irq", "util_avg_irq"},
    {"load_avg_thermal", "load_avg_thermal"},
    {"util_avg_thermal", "load_avg_thermal"},
    {"nr_running", "nr_running"},
    {"idle_state", "idle_state"},
    {"misfit_task_load", "misfit_task_load"},
};

static gboolean parse_suffix(const char *suffix, gboolean may_be_cut, TsAnalyzerTrack *track)
{
    for (guint i = 0; *suffix && i < G_N_ELEMENTS(suffixes); i++) {
        if (may_be_cut ? g_str_has_prefix(suffixes[i].theirs, suffix)
                       : g_str_equal(suffixes[i].theirs, suffix)) {
            g_strlcpy(track->signal, suffixes[i].ours, sizeof track->signal);
            track->holds_both_parts =
                g_str_equal(track->signal, "util_est") && strlen(suffix) <= strlen("util_est.e");
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean parse_cpu_track(const char *name, gboolean may_be_cut, TsAnalyzerTrack *track)
{
    if (!g_str_has_prefix(name, "CPU"))
        return FALSE;
    const char *digits = name + strlen("CPU");
    char *rest;
    track->owner = TS_ANALYZER_OF_CPU;
    track->number = g_ascii_strtoll(digits, &rest, 10);
    if (rest == digits)
        return FALSE;
    if (*rest == ' ')
        return parse_suffix(rest + 1, may_be_cut, track);
    if (!g_str_has_prefix(rest, ".level"))
        return FALSE;
    const guint level = g_ascii_strtoull(rest + strlen(".level"), &rest, 10);
    g_snprintf(track->signal, sizeof track->signal, "balance_interval_level%u", level);
    return may_be_cut ? g_str_has_prefix(".balance_interval", rest) : g_str_equal(".balance_interval", rest);
}

/* A comm may hold spaces and dashes, so the name is split from its end. */
static gboolean parse_task_track(const char *name, gboolean may_be_cut, TsAnalyzerTrack *track)
{
    const char *space = strrchr(name, ' ');
    const char *dash = space ? memrchr(name, '-', space - name) : NULL;
    if (!dash || !g_ascii_isdigit(dash[1]))
        return FALSE;
    char *rest;
    track->owner = TS_ANALYZER_OF_TASK;
    track->number = g_ascii_strtoll(dash + 1, &rest, 10);
    track->comm.length = dash - name;
    return rest == space && track->number <= G_MAXINT32 && parse_suffix(space + 1, may_be_cut, track);
}

gboolean ts_analyzer_parse_track(TsText name, TsAnalyzerTrack *track)
{
    char text[64];
    if (name.length == 0 || name.length >= sizeof text)
        return FALSE;
    memcpy(text, name.bytes, name.length);
    text[name.length] = '\0';

    *track = (TsAnalyzerTrack){TS_ANALYZER_OF_TRACE, .comm = {name.bytes, 0}};
    if (g_str_equal(text, "rd.overloaded") || g_str_equal(text, "rd.overutilized")) {
        g_strlcpy(track->signal, text + strlen("rd."), sizeof track->signal);
        return TRUE;
    }
    const gboolean may_be_cut = name.length == LONGEST_NAME;
    return parse_cpu_track(text, may_be_cut, track) || parse_task_track(text, may_be_cut, track);
}

gboolean ts_is_analyzer_event(TsText name, TsText category)
{
    TsAnalyzerTrack track;
    return ts_text_equals(category, TS_ANALYZER_BALANCE) ||
           (ts_text_equals(category, TS_ANALYZER_IPI) && ts_text_equals(name, "ipi_send_cpu")) ||
           (ts_text_equals(category, TS_ANALYZER_IDLE_MISS) && ts_text_equals(name, "cpu_idle_miss")) ||
           ts_analyzer_parse_track(name, &track);
}

gboolean ts_bind_track_events(TsScan *scan, const TsStore *store, const char *kind, const TsEventRule *rule,
                              gpointer state)
{
    gboolean has_any = FALSE;
    for (guint id = 0; id < store->n_classes; id++) {
        if (store->classes[id].count > 0 && g_str_equal(store->classes[id].name, kind)) {
            ts_scan_bind(scan, &store->classes[id], rule, state);
            has_any = TRUE;
        }
    }
    return has_any;
}

TsCoverage *ts_track_event_coverage(TsTrace *trace)
{
    const TsStore *store = ts_trace_store(trace);
    g_autofree gboolean *is_wanted = g_new(gboolean, store->n_classes);
    for (guint id = 0; id < store->n_classes; id++)
        is_wanted[id] = (store->classes[id].flags & TS_CLASS_TRACK_EVENT) != 0;
    return ts_coverage_new(store, ts_trace_schedule(trace)->gaps, is_wanted);
}
