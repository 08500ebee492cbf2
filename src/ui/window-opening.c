/* From paths to traces in the view. */
#include "base/error.h"
#include "base/paths.h"
#include "ui/recent.h"
#include "ui/trace-choice.h"
#include "ui/window-private.h"
#include "view/saved-view.h"

#include <glib/gi18n-lib.h>

typedef struct {
    TsWindow *window;
    GCancellable *cancellable;
    TsOpenMode mode;
    GStrv given;
    GPtrArray *trace_paths;
    GError *error; /* of the last load */
    guint asked;   /* which of the paths may offer a choice */
    TsSavedView *saved;
} Opening;

static void opening_free(Opening *opening)
{
    g_object_unref(opening->window);
    g_object_unref(opening->cancellable);
    g_strfreev(opening->given);
    g_ptr_array_unref(opening->trace_paths);
    g_clear_error(&opening->error);
    g_clear_pointer(&opening->saved, ts_saved_view_free);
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
        for (TsSide side = 0; side < TS_N_SIDES && ts_saved_view_trace_path(opening->saved, side); side++)
            g_ptr_array_add(opening->trace_paths, g_strdup(ts_saved_view_trace_path(opening->saved, side)));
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
    if (g_cancellable_is_cancelled(opening->cancellable))
        return;
    if (!traces) {
        opening->asked = 0;
        look_for_choice(g_steal_pointer(&opening));
        return;
    }
    TsWindow *self = opening->window;
    g_clear_object(&self->opening);
    if (opening->mode == TS_OPEN_BESIDE)
        ts_view_set_traces(self->view, ts_view_get_trace(self->view, TS_SIDE_A), traces->pdata[0]);
    else
        ts_view_set_traces(self->view, traces->pdata[0], traces->len > 1 ? traces->pdata[1] : NULL);
    apply_saved_view(opening);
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
    ts_window_cancel_opening(self);
    self->opening = g_object_ref(opening->cancellable);
    ts_window_update(self);
    load(g_steal_pointer(&opening));
}

gboolean ts_window_is_opening(TsWindow *self)
{
    return self->opening != NULL;
}
