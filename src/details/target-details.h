/* What the details pane says of the thing that a target means. */
#pragma once

#include "draw/theme.h"
#include "view/view.h"

/* Slow: call it in a worker, with a ts_view_copy(). If it is cancelled, the result is incomplete. */
TsDetails *ts_details_of_target(TsView *view, TsSide side, const TsTarget *target, const TsTheme *theme,
                                GCancellable *cancellable);
