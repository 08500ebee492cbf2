/* What differs between the view's two traces. */
#pragma once

#include "ui/panel/pages/page.h"

#define TS_TYPE_CHANGES_PAGE (ts_changes_page_get_type())
G_DECLARE_FINAL_TYPE(TsChangesPage, ts_changes_page, TS, CHANGES_PAGE, TsPage)
