/* What the trace holds and lacks, and what is worth a look.
 *
 * Signal "finding-activated" (const TsFinding *). */
#pragma once

#include "ui/panel/pages/page.h"

#define TS_TYPE_OVERVIEW_PAGE (ts_overview_page_get_type())
G_DECLARE_FINAL_TYPE(TsOverviewPage, ts_overview_page, TS, OVERVIEW_PAGE, TsPage)
