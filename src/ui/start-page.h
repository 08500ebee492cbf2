/* What a window shows with no trace: ways to open one, the example and the recent traces. */
#pragma once

#include <adwaita.h>

#define TS_TYPE_START_PAGE (ts_start_page_get_type())
G_DECLARE_FINAL_TYPE(TsStartPage, ts_start_page, TS, START_PAGE, AdwBin)
