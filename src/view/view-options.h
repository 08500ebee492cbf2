/* The options that lane providers declare. The view holds their values once, for lanes and reports alike. */
#pragma once

#include "view/view.h"

/* NULL if it is not set. */
const char *ts_view_get_option(TsView *view, const char *name);

/* NULL unsets it. The lanes are listed again, unless a provider refuses the value. */
gboolean ts_view_set_option(TsView *view, const char *name, const char *value, GError **error);

/* Gives a report's `options` the view's value for each option that they lack. */
void ts_view_share_options(TsView *view, TsOptions *options);
