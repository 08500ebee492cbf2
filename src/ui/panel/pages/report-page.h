/* The reports that share a page, one at a time. */
#pragma once

#include "query/report.h"
#include "ui/panel/pages/page.h"

#define TS_TYPE_REPORT_PAGE (ts_report_page_get_type())
G_DECLARE_FINAL_TYPE(TsReportPage, ts_report_page, TS, REPORT_PAGE, TsPage)

void ts_report_page_add(TsReportPage *self, const TsReport *report);

/* Turns to one of its reports, selects the row nearest to `target`, and takes the keyboard. */
void ts_report_page_show(TsReportPage *self, const TsReport *report, const TsTarget *target);
