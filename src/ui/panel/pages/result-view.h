/* A report's answer: its table with notes, and beside it the charts of the table and of the selected row.
 *
 * Signal "row-picked": the user chose a row. */
#pragma once

#include "ui/panel/table/table-view.h"

#define TS_TYPE_RESULT_VIEW (ts_result_view_get_type())
G_DECLARE_FINAL_TYPE(TsResultView, ts_result_view, TS, RESULT_VIEW, GtkWidget)

/* `name` is offered for saved files; `if_empty` is shown in place of a table with no rows. */
void ts_result_view_show_table(TsResultView *self, TsTable *table, const char *name, const char *if_empty);

/* Plain text in place of a table. `detail` may be NULL; with no title either, a spinner shows. */
void ts_result_view_show_message(TsResultView *self, const char *title, const char *detail);

/* Selects the row that leads nearest to `target`, now and in later tables. */
void ts_result_view_follow(TsResultView *self, const TsTarget *target);

TsTableGrid *ts_result_view_get_grid(TsResultView *self);
