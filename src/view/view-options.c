#include "view/view-options.h"

#include "view/view-private.h"

const char *ts_view_get_option(TsView *view, const char *name)
{
    return ts_options_get(view->options, name, NULL);
}

static gboolean check_options(TsView *view, TsOptions *options, GError **error)
{
    for (const GSList *link = ts_lane_providers(); link; link = link->next) {
        const TsLaneProvider *provider = link->data;
        if (!ts_options_check(options, provider->options, error))
            return FALSE;
        for (TsSide side = 0; provider->check && side < ts_view_count_sides(view); side++)
            if (!provider->check(view->sides[side].trace, options, error))
                return FALSE;
    }
    return TRUE;
}

gboolean ts_view_set_option(TsView *view, const char *name, const char *value, GError **error)
{
    if (g_strcmp0(ts_view_get_option(view, name), value) == 0)
        return TRUE;
    g_autoptr(TsOptions) options = ts_options_copy(view->options);
    ts_options_set(options, name, value);
    if (value && !check_options(view, options, error))
        return FALSE;
    ts_options_set(view->options, name, ts_options_get(options, name, NULL));
    for (TsSide side = 0; side < ts_view_count_sides(view); side++) {
        TsCatalogue *before = view->sides[side].catalogue;
        view->sides[side].catalogue = ts_catalogue_new(view->sides[side].trace, options);
        ts_catalogue_unref(before);
    }
    ts_view_emit(view, TS_CHANGED_OPTIONS | TS_CHANGED_ROWS);
    return TRUE;
}

void ts_view_share_options(TsView *view, TsOptions *options)
{
    for (const TsOptionSpec *spec = ts_lane_options(); spec->name; spec++)
        if (!ts_options_get(options, spec->name, NULL))
            ts_options_set(options, spec->name, ts_view_get_option(view, spec->name));
}
