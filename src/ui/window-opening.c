/* From paths to traces in the view. */
#include "base/error.h"
#include "base/paths.h"
#include "base/shortage.h"
#include "ui/recent.h"
#include "ui/runs-measuring.h"
#include "ui/trace-choice.h"
#include "ui/window-private.h"
#include "view/saved-view.h"
#include "view/shown-trigger.h"
#include "view/view-options.h"
#include "view/view-runs.h"

#include <glib/gi18n-lib.h>

/* For the widgets, frames and threads of a trace, and whatever grows with its tasks. */
#define HEADROOM ((gsize)64 << 20)

typedef struct {
    TsWindow *window;
    GCancellable *cancellable;
    TsOpenMode mode;
    GStrv given;
    GPtrArray *trace_paths;
    GError *error; /* of the last load */
    guint asked;   /* which of the paths may offer a choice */
    TsSavedView *saved;
    GStrv run_paths[TS_N_SIDES]; /* to measure first, or NULL */
    GPtrArray *runs[TS_N_SIDES];
} Opening;

static void opening_free(Opening *opening)
{
    g_object_unref(opening->window);
    g_object_unref(opening->cancellable);
    g_strfreev(opening->given);
    g_ptr_array_unref(opening->trace_paths);
    g_clear_error(&opening->error);
    g_clear_pointer(&opening->saved, ts_saved_view_free);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_strfreev(opening->run_paths[side]);
        g_clear_pointer(&opening->runs[side], g_ptr_array_unref);
    }
    g_free(opening);
    g_application_release(g_application_get_default());
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opening, opening_free)

/* It keeps the program running, even past the window, until its readers have ended. */
static Opening *opening_new(TsWindow *window, const char *const *paths, TsOpenMode mode)
{
    g_application_hold(g_application_get_default());
    return TS_NEW(Opening, .window = g_object_ref(window), .cancellable = g_cancellable_new(),
                  .mode = ts_view_count_sides(window->view) > 0 && !paths[1] ? mode : TS_OPEN_INSTEAD,
                  .given = g_strdupv((GStrv)paths),
                  .trace_paths = g_ptr_array_new_null_terminated(TS_N_SIDES, g_free, TRUE));
}

static gboolean find_trace_paths(Opening *opening, GError **error)
{
    for (char **path = opening->given; *path; path++) {
        if (opening->saved || !ts_saved_view_sniff(*path)) {
            g_ptr_array_add(opening->trace_paths, g_strdup(*path));
            continue;
        }
        opening->saved = ts_saved_view_read(*path, error);
        if (!opening->saved)
            return FALSE;
    }
    if (opening->trace_paths->len > TS_N_SIDES)
        return ts_fail(error, TS_ERROR_USAGE, _("A window shows one trace or two, not more."));
    if (opening->trace_paths->len == 0 && opening->mode == TS_OPEN_INSTEAD)
        for (TsSide side = 0; side < TS_N_SIDES && ts_saved_view_trace_path(opening->saved, side); side++) {
            g_ptr_array_add(opening->trace_paths, g_strdup(ts_saved_view_trace_path(opening->saved, side)));
            opening->run_paths[side] = g_strdupv((GStrv)ts_saved_view_run_paths(opening->saved, side));
        }
    return TRUE;
}

static void apply_saved_view(const Opening *opening)
{
    g_autoptr(GError) error = NULL;
    if (opening->saved && !ts_saved_view_apply(opening->saved, opening->window->view, &error))
        ts_window_show_error(opening->window, _("Part of the View Does Not Apply"), error);
}

static void remember(char **paths)
{
    g_autofree char *example = ts_data_path(TS_EXAMPLE_NAME);
    for (; *paths; paths++)
        if (!g_str_equal(*paths, example) && !g_str_equal(*paths, "-") && !g_str_has_prefix(*paths, "/dev/"))
            ts_recent_add(*paths);
}

/* These two take `opening`. */
static void load(Opening *opening);
static void look_for_choice(Opening *opening);

static void replace_path(Opening *opening, const char *chosen)
{
    char **folder = (char **)&opening->trace_paths->pdata[opening->asked];
    for (char **given = opening->given; *given; given++)
        if (g_str_equal(*given, *folder)) {
            g_free(*given);
            *given = g_strdup(chosen);
            break;
        }
    g_free(*folder);
    *folder = g_strdup(chosen);
}

static void end_opening(TsWindow *self)
{
    g_clear_object(&self->opening);
    ts_window_update(self);
}

/* Unless it was the user who stopped it, the cause is shown. */
static gboolean was_stopped(const Opening *opening)
{
    const char *cause = ts_cancel_cause(opening->cancellable);
    if (cause && opening->window->opening == opening->cancellable) {
        g_autoptr(GError) error = NULL;
        /* Translators: %s is a clause, such as "there is not enough memory". */
        ts_fail(&error, TS_ERROR_OUTPUT, _("It could not be read to its end: %s."), cause);
        end_opening(opening->window);
        ts_window_show_error(opening->window, _("Could Not Open the Trace"), error);
    }
    return g_cancellable_is_cancelled(opening->cancellable);
}

static void on_chosen(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(Opening) opening = data;
    g_autofree char *chosen = ts_choose_trace_finish(result);
    if (g_cancellable_is_cancelled(opening->cancellable))
        return;
    if (!chosen) {
        end_opening(opening->window);
        return;
    }
    replace_path(opening, chosen);
    load(g_steal_pointer(&opening));
}

static void on_choices_listed(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(Opening) opening = data;
    g_auto(GStrv) choices = ts_list_choices_finish(result);
    if (g_cancellable_is_cancelled(opening->cancellable))
        return;
    if (choices[0]) {
        ts_choose_trace_async(GTK_WINDOW(opening->window), opening->trace_paths->pdata[opening->asked],
                              (const char *const *)choices, opening->cancellable, on_chosen, opening);
        g_steal_pointer(&opening);
        return;
    }
    opening->asked++;
    look_for_choice(g_steal_pointer(&opening));
}

/* A load fails for a folder that holds several traces. If none does, the failure is shown. */
static void look_for_choice(Opening *opening)
{
    if (opening->asked < opening->trace_paths->len) {
        ts_list_choices_async(opening->trace_paths->pdata[opening->asked], opening->cancellable,
                              on_choices_listed, opening);
        return;
    }
    end_opening(opening->window);
    ts_window_show_error(opening->window, _("Could Not Open the Trace"), opening->error);
    opening_free(opening);
}

static void on_loaded(GObject *page, GAsyncResult *result, gpointer data)
{
    g_autoptr(Opening) opening = data;
    g_autoptr(GPtrArray) traces = ts_loading_page_load_finish(TS_LOADING_PAGE(page), result, &opening->error);
    if (was_stopped(opening))
        return;
    if (!traces) {
        opening->asked = 0;
        look_for_choice(g_steal_pointer(&opening));
        return;
    }
    TsWindow *self = opening->window;
    g_clear_object(&self->opening);
    ts_view_begin_change(self->view);
    if (opening->mode == TS_OPEN_BESIDE)
        ts_view_set_traces(self->view, ts_view_get_trace(self->view, TS_SIDE_A), traces->pdata[0]);
    else
        ts_view_set_traces(self->view, traces->pdata[0], traces->len > 1 ? traces->pdata[1] : NULL);
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        if (opening->runs[side])
            ts_view_set_runs(self->view, side, opening->runs[side]);
    /* The workers begin while the widgets are made. */
    ts_window_prepare_picture(self);
    ts_view_end_change(self->view, NULL);
    apply_saved_view(opening);
    /* Its options may have stopped the listing of lanes. */
    if (opening->saved)
        ts_window_prepare_picture(self);
    if (!opening->saved)
        ts_view_go_to_trigger(self->view);
    remember(opening->given);
}

static void load(Opening *opening)
{
    TsWindow *self = opening->window;
    g_clear_error(&opening->error);
    ts_loading_page_load_async(self->loading_page, (const char *const *)opening->trace_paths->pdata,
                               self->use_cache, opening->cancellable, on_loaded, opening);
}

void ts_window_cancel_opening(TsWindow *self)
{
    g_cancellable_cancel(self->opening);
    g_clear_object(&self->opening);
}

static void on_measured(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(Opening) opening = data;
    const char *typical[TS_N_SIDES];
    const gboolean is_measured = ts_measure_sides_finish(result, opening->runs, typical, &opening->error);
    if (was_stopped(opening))
        return;
    if (!is_measured) {
        end_opening(opening->window);
        ts_window_show_error(opening->window, _("Could Not Compare the Runs"), opening->error);
        return;
    }
    /* A saved view names the pair that it shows. */
    for (TsSide side = 0; !opening->saved && side < TS_N_SIDES; side++) {
        if (!typical[side])
            continue;
        g_free(opening->trace_paths->pdata[side]);
        opening->trace_paths->pdata[side] = g_strdup(typical[side]);
    }
    load(g_steal_pointer(&opening));
}

static gboolean check_headroom(GError **error)
{
    static gboolean is_kept;
    if (!ts_has_headroom(HEADROOM))
        return ts_fail(error, TS_ERROR_OUTPUT,
                       _("There is not enough memory left, or no further thread may start. Close other "
                         "programs, or raise the limit that ulimit sets."));
    if (!is_kept)
        ts_keep_headroom(HEADROOM);
    is_kept = TRUE;
    return TRUE;
}

/* Takes `opening`. */
static void start(Opening *opening)
{
    TsWindow *self = opening->window;
    if (!check_headroom(&opening->error)) {
        ts_window_show_error(self, _("Could Not Open the Trace"), opening->error);
        opening_free(opening);
        return;
    }
    ts_window_cancel_opening(self);
    self->opening = g_object_ref(opening->cancellable);
    ts_window_update(self);
    if (!opening->run_paths[TS_SIDE_A] && !opening->run_paths[TS_SIDE_B]) {
        load(opening);
        return;
    }
    g_autoptr(TsOptions) options = ts_options_new();
    ts_view_share_options(self->view, options);
    ts_measure_sides_async(ts_loading_page_show_one_bar(self->loading_page), opening->run_paths,
                           self->use_cache, options, opening->cancellable, on_measured, opening);
}

/* Runs are too many for the list of recent traces, so none counts as given. */
static Opening *opening_new_for_runs(TsWindow *self)
{
    return opening_new(self, (const char *const[]){NULL, NULL}, TS_OPEN_INSTEAD);
}

void ts_window_open_runs(TsWindow *self, const char *const *a, const char *const *b)
{
    Opening *opening = opening_new_for_runs(self);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        const char *const *paths = side == TS_SIDE_A ? a : b;
        g_ptr_array_add(opening->trace_paths, g_strdup(paths[0]));
        opening->run_paths[side] = paths[1] ? g_strdupv((GStrv)paths) : NULL;
    }
    start(opening);
}

void ts_window_show_run(TsWindow *self, TsSide side, guint run)
{
    const GPtrArray *offered = side < TS_N_SIDES ? ts_view_get_runs(self->view, side) : NULL;
    if (!offered || run >= offered->len)
        return;
    Opening *opening = opening_new_for_runs(self);
    for (TsSide each = 0; each < ts_view_count_sides(self->view); each++) {
        GPtrArray *runs = ts_view_get_runs(self->view, each);
        opening->runs[each] = runs ? g_ptr_array_ref(runs) : NULL;
        g_ptr_array_add(opening->trace_paths,
                        g_strdup(each == side ? ((const TsRunDigest *)offered->pdata[run])->path
                                              : ts_trace_path(ts_view_get_trace(self->view, each))));
    }
    start(opening);
}

void ts_window_open(TsWindow *self, const char *const *paths, TsOpenMode mode)
{
    g_autoptr(Opening) opening = opening_new(self, paths, mode);
    g_autoptr(GError) error = NULL;
    if (!find_trace_paths(opening, &error)) {
        ts_window_show_error(self, _("Could Not Open"), error);
        return;
    }
    if (opening->trace_paths->len == 0) {
        apply_saved_view(opening);
        remember(opening->given);
        return;
    }
    start(g_steal_pointer(&opening));
}

gboolean ts_window_is_opening(TsWindow *self)
{
    return self->opening || self->is_preparing;
}
