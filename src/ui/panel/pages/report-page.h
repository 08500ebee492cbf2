/* The reports that share a page, one at a time. */
#pragma once

#include "query/report.h"
#include "ui/panel/pages/page.h"

#define TS_TYPE_REPORT_PAGE (ts_report_page_get_type())
G_DECLARE_FINAL_TYPE(TsReportPage, ts_report_page, TS, REPORT_PAGE, TsPage)

void ts_report_page_add(TsReportPage *self, const TsReport *report);

/* By the report's name, which the page's widget has while it is chosen. */
gboolean ts_report_page_has(TsReportPage *self, const char *report);
void ts_report_page_choose(TsReportPage *self, const char *report);

/* Selects the row nearest to `target`, and takes the keyboard. */
void ts_report_page_go_to(TsReportPage *self, const TsTarget *target);
