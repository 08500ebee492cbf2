/* A report answers one question with a table. Registering it puts it on the command line, in the window, in the
 * overview and in the comparison, which all go by what it declares. */
#pragma once

#include "base/error.h"
#include "base/registry.h"
#include "query/needs.h"
#include "query/order.h"
#include "query/query.h"

#include <glib/gi18n-lib.h>

#define TS_MAX_NEEDS 3

/* The weight of the finding on what stopped the trace, which is what it was recorded for. No finding weighs
 * more. */
#define TS_WEIGHT_OF_STOP 0.98

/* Something that the overview points at. */
typedef struct {
    double weight; /* from 0 to 1; about 0.5 for "worth a look", above 0.8 for "this is what you came for" */
    char *text;    /* "duty10 waited 21.0 ms for CPU 1, mostly behind fifo-hog" */
    const char *report;
    TsTarget target;
} TsFinding;

void ts_findings_add(GArray *findings, double weight, const char *report, TsTarget target, const char *format,
                     ...) G_GNUC_PRINTF(5, 6);

/* How the comparison treats a report that marks columns as totals or levels. Most reports leave it zeroed. */
typedef struct {
    gboolean has_bare_titles; /* "Usage", without the report's title in front */
    const char *option;       /* one to run it with, and its value; or NULL */
    const char *value;
    /* If not NULL, rows are left out whose first subject cell only one trace has, since the other did not
     * record them. It words the note for each of the `n_owners`, or gives NULL for none. Free with g_free(). */
    char *(*word_unrecorded)(const char *owner, const char *lacking_side, guint n_owners);
} TsComparing;

typedef struct TsReport TsReport;
struct TsReport {
    const char *name;    /* "latency" */
    const char *title;   /* N_("Latency") */
    const char *summary; /* N_(): one line for --help */
    const char *page;    /* N_(): the panel's page, which related reports share; NULL for none */
    TsReportOrder order; /* a page stands where its first report does */

    const TsColumn *columns; /* ends with a zeroed entry */
    /* For a report whose options may ask for other columns. May be NULL. */
    const TsColumn *(*choose_columns)(TsOptions *options);
    const TsOptionSpec *options; /* or NULL */

    const TsNeed *needs[TS_MAX_NEEDS];     /* it has no figures without these; the table names the first lack */
    const TsNeed *helped_by[TS_MAX_NEEDS]; /* it tells more with these */
    /* Most traces have no use for it, so it is offered only if its needs are met, which must be quick to tell.
     */
    gboolean is_specialist;
    const char *task_request; /* N_(): it is about one task, and without one asks in these words; or NULL */
    gboolean ignores_tasks;   /* its rows are no task's, so a filter of tasks does not apply */
    gboolean follows_moves;   /* with a filter of cgroups, it counts a task only while that is in one */
    /* A finding that names it is one delay of a task, which the overview leaves out if a weightier one has it.
     */
    gboolean finds_delays;
    TsComparing comparing;

    /* The functions run in a worker, whether or not the needs are met. */

    /* Fills `table`, which has the columns. FALSE on an error, or with none once cancelled. */
    gboolean (*run)(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error);

    /* Adds a sentence for each doubt about the data behind it. The table shows them, and so do the overview and
     * `info`, for which `options` is NULL. May be NULL. */
    void (*warn)(TsTrace *trace, TsOptions *options, GStrvBuilder *warnings, GCancellable *cancellable);

    /* Adds its few best findings about the whole trace. May be NULL. */
    void (*find)(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable);
};

/* For TS_REGISTER, and for plugins at start-up. */
void ts_report_register(const TsReport *report);

/* Every TsReport, in order. */
const GSList *ts_reports(void);
const TsReport *ts_report_find(const char *name);

/* Whether it is worth offering for this trace. Quick. */
gboolean ts_report_applies(const TsReport *report, TsTrace *trace);

/* Checks the options and runs it. On NULL, `error` is set. */
TsTable *ts_report_run(const TsReport *report, TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                       GError **error);

/* The trace's own warnings, and then those of the reports. Slow: call it in a worker. Free with g_strfreev().
 */
GStrv ts_list_all_warnings(TsTrace *trace, GCancellable *cancellable);
