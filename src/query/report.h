/* A report answers one question with a table. Registering it puts it on the command line and in the window. */
#pragma once

#include "base/error.h"
#include "base/registry.h"
#include "query/query.h"
#include "query/table.h"

/* Something that the overview points at. */
typedef struct {
    double weight; /* from 0 to 1; about 0.5 for "worth a look", above 0.8 for "this is what you came for" */
    char *text;    /* "duty10 waited 21.0 ms for CPU 1, mostly behind fifo-hog" */
    const char *report;
    TsTarget target;
} TsFinding;

typedef struct TsReport TsReport;
struct TsReport {
    const char *name;            /* "latency" */
    const char *title;           /* N_("Latency") */
    const char *summary;         /* N_(): one line for --help */
    const char *page;            /* N_(): the panel's page, which related reports share */
    int order;                   /* among all reports; a page stands where its first report does */
    const TsOptionSpec *options; /* or NULL */

    /* Whether the window offers it for this trace. Quick. NULL: always. */
    gboolean (*applies)(const TsReport *report, TsTrace *trace);

    /* Runs in a worker. Lacking events is no error: see ts_table_set_missing(). May return NULL with no error
     * once cancelled. */
    TsTable *(*run)(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                    GError **error);

    /* Appends its few best TsFinding about the whole trace; the array owns their text. Runs in a worker. May be
     * NULL. */
    void (*find)(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);

    gboolean ignores_tasks; /* its rows are no task's, so a filter of tasks does not apply */
};

/* For TS_REGISTER, and for plugins at start-up. */
void ts_report_register(const TsReport *report);

/* Every TsReport, in order. */
const GSList *ts_reports(void);
const TsReport *ts_report_find(const char *name);

/* Checks the options and runs it. On NULL, `error` is set. */
TsTable *ts_report_run(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                       GError **error);
