#pragma once

#include "cli/command.h"
#include "query/report.h"
#include "view/view.h"

/* The TsCharts of a report on the view's traces: those of its row `row` (from 1), or with 0 of the whole table.
 */
GPtrArray *ts_export_charts(const TsArguments *arguments, const TsReport *report, TsView *view, guint row,
                            GError **error);

/* Those of a row of the two traces' comparison, or with 0 of the first row that has any. */
GPtrArray *ts_export_comparison(const TsArguments *arguments, TsView *view, guint row, GError **error);
