/* The host's side of timeslice-plugin.h. */
#pragma once

#include "model/schedule/builder.h"
#include "plugins/timeslice-plugin.h"
#include "printing/printer.h"
#include "query/lane.h"
#include "query/report.h"

#include <glib/gi18n-lib.h>

/* What `analyse` returned, and what it told the host; or what `conclude` told. */
typedef struct {
    const TsPlugin *plugin;
    gpointer state;
    TsBulkArray *timers;     /* TsPluginTimer */
    TsBulkArray *throttles;  /* TsThrottle */
    TsBulkArray *lock_waits; /* TsLockWait */
    TsBulkArray *releases;   /* TsRelease */
    GHashTable *runs;        /* from a task to the TsBulkArray of TsPluginRun that the plugin was lent */
    GArray *findings;        /* TsFinding */
    TsLabels *labels;
    GHashTable *tracks; /* from an owner's key to a GPtrArray of its tracks */
} TsAnalysis;

struct TsPluginTrace {
    const TsStore *store;
    TsPluginFacts facts;
    GCancellable *cancellable;
    /* While the schedule is built. */
    TsBuilder *builder;
    gboolean is_following; /* the builder's own scan is passing events */
    const TsEvent *event;  /* in hand, or NULL */
    guint index;
    /* While it is analysed. */
    TsTrace *trace;
    TsAnalysis *analysis; /* NULL in a report */
    gboolean is_analysed; /* so that layers which rest on the analysis may be asked for */
    TsCoverage *coverage;
    TsPrinter *printer;
    GStrv printed;
};

static inline const char *ts_plugin_translate(const TsPlugin *plugin, const char *text)
{
    return text && plugin->text_domain ? g_dgettext(plugin->text_domain, text) : text;
}

/* host.c: every TsPlugin that is loaded. */
const GSList *ts_hosted(void);

/* hosted-events.c */
TsPluginTrace ts_plugin_trace_of(const TsStore *store, GCancellable *cancellable);
/* Returns what the scan needs while it runs. While `trace` follows the builder, each event is put into it. */
GPtrArray *ts_bind_plugin_rules(TsScan *scan, const TsStore *store, const TsPluginRule *rules, gpointer state,
                                TsPluginTrace *trace);
gboolean ts_print_with_plugins(const TsEventToPrint *events, guint n_events);
void ts_host_fill_events(TsPluginHost *host);

/* hosted-schedule.c */
extern const TsCoreDecoder ts_plugin_schedules;
void ts_host_fill_schedule(TsPluginHost *host);

/* hosted-analysis.c. NULL if the trace has none of the plugin's events, or if cancelled. */
const TsAnalysis *ts_analysis(const TsPlugin *plugin, TsTrace *trace, GCancellable *cancellable);
const TsAnalysis *ts_conclusion(const TsPlugin *plugin, TsTrace *trace, GCancellable *cancellable);
/* Frees what the host's functions have left in it. */
void ts_plugin_trace_clear(TsPluginTrace *trace);
/* NULL if the tid is nobody's, or before the schedule is built. */
const TsTask *ts_plugin_find_task(const TsPluginTrace *trace, gint32 tid, gint64 time);
TsTarget ts_target_of_place(TsTrace *trace, TsPluginPlace place);
void ts_host_fill_analysis(TsPluginHost *host);

/* hosted-account.c */
void ts_register_plugin_sources(void);
void ts_host_fill_account(TsPluginHost *host);

/* hosted-runs.c */
void ts_host_fill_runs(TsPluginHost *host);

/* hosted-lanes.c */
extern const TsLaneProvider ts_plugin_lanes;
GHashTable *ts_plugin_tracks_new(void);
void ts_plugin_tracks_close(GHashTable *tracks, gint64 end);
void ts_host_fill_lanes(TsPluginHost *host);

/* hosted-reports.c */
gboolean ts_check_plugin_reports(const TsPlugin *plugin, GError **error);
void ts_register_plugin_reports(const TsPlugin *plugin);
void ts_host_fill_reports(TsPluginHost *host);
