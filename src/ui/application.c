#include "ui/application.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/settings.h"
#include "base/shortage.h"
#include "config.h"
#include "plugins/host/host.h"
#include "ui/feedback.h"
#include "ui/help.h"
#include "ui/panel/panel.h"
#include "ui/window.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <malloc.h>
#include <pthread.h>

#define THREAD_STACK_BYTES (1 << 20)
#define HEADROOM_FOR_GTK ((gsize)64 << 20)

#define EXIT_USAGE 2
#define MISPLACED_VS N_("--vs stands once, between the runs of A and those of B")

struct _TsApplication {
    AdwApplication parent;
    gboolean skips_cache;
    gboolean opens_example;
    GStrv paths;
    guint n_before_vs; /* 0 without --vs */
};

G_DEFINE_FINAL_TYPE(TsApplication, ts_application, ADW_TYPE_APPLICATION)

static void on_quit(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    GtkWindow *window = gtk_application_get_active_window(application);
    if (window)
        gtk_window_close(window);
}

static gboolean on_signal(gpointer application)
{
    on_quit(NULL, NULL, application);
    return G_SOURCE_REMOVE;
}

static void on_preferences(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    ts_preferences_present(gtk_application_get_active_window(application));
}

static void on_help(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    ts_show_manual(TS_WINDOW(gtk_application_get_active_window(application)));
}

static void on_about(GSimpleAction *action, GVariant *parameter, gpointer application)
{
    adw_show_about_window(gtk_application_get_active_window(application), "application-name", "Timeslice",
                          "application-icon", TS_APP_ID, "version", TS_VERSION, "license-type",
                          GTK_LICENSE_MIT_X11, "comments", _("See what the Linux scheduler did, and why"),
                          NULL);
}

static void apply_colour_scheme(GSettings *settings)
{
    g_autofree char *name = g_settings_get_string(settings, "color-scheme");
    AdwColorScheme scheme = ADW_COLOR_SCHEME_DEFAULT;
    if (g_str_equal(name, "light"))
        scheme = ADW_COLOR_SCHEME_FORCE_LIGHT;
    else if (g_str_equal(name, "dark"))
        scheme = ADW_COLOR_SCHEME_FORCE_DARK;
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(), scheme);
}

static void ts_application_startup(GApplication *application)
{
    static const GActionEntry actions[] = {
        {"quit", on_quit}, {"preferences", on_preferences}, {"help", on_help}, {"about", on_about}};
    static const struct {
        const char *action;
        const char *keys[3];
    } accelerators[] = {
        {"app.quit", {"<Control>q", "<Control>w"}},
        {"app.preferences", {"<Control>comma"}},
        {"app.help", {"F1"}},
        {"win.open-file", {"<Control>o"}},
        {"win.open-folder", {"<Control><Shift>o"}},
        {"win.record", {"<Control>r"}},
        {"win.record-again", {"<Control><Shift>r"}},
        {"win.compare-file", {"<Control>d"}},
        {"win.compare-folder", {"<Control><Shift>d"}},
        {"win.save-view", {"<Control>s"}},
        {"win.export", {"<Control>e"}},
        {"win.copy-picture", {"<Control><Shift>c"}},
        {"win.find-events", {"<Control>f"}},
        {"win.show-lanes", {"<Control>l"}},
        {"win.show-details", {"<Control>i"}},
        {"win.show-panel", {"F9"}},
        {"win.switch-focus", {"F6"}},
    };
    G_APPLICATION_CLASS(ts_application_parent_class)->startup(application);
    g_auto(GStrv) disabled_plugins = g_settings_get_strv(ts_settings(), TS_DISABLED_PLUGINS_KEY);
    ts_plugins_load((const char *const *)disabled_plugins);
    gtk_window_set_default_icon_name(TS_APP_ID);
    g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions), application);
    for (guint i = 0; i < G_N_ELEMENTS(accelerators); i++)
        gtk_application_set_accels_for_action(GTK_APPLICATION(application), accelerators[i].action,
                                              accelerators[i].keys);
    g_signal_connect(ts_settings(), "changed::color-scheme", G_CALLBACK(apply_colour_scheme), NULL);
    apply_colour_scheme(ts_settings());

    /* Closing the window is what stops the readers. */
    g_unix_signal_add(SIGINT, on_signal, application);
    g_unix_signal_add(SIGTERM, on_signal, application);
}

static guint count_paths(const TsApplication *self)
{
    return self->paths ? g_strv_length(self->paths) : 0;
}

static gboolean on_vs(const char *name, const char *value, gpointer data, GError **error)
{
    TsApplication *self = TS_APPLICATION(g_application_get_default());
    if (self->n_before_vs > 0 || count_paths(self) == 0)
        return ts_fail(error, TS_ERROR_USAGE, "%s", _(MISPLACED_VS));
    self->n_before_vs = count_paths(self);
    return TRUE;
}

static int ts_application_handle_local_options(GApplication *application, GVariantDict *options)
{
    TsApplication *self = TS_APPLICATION(application);
    if (self->n_before_vs > 0 && (self->n_before_vs == count_paths(self) || self->opens_example)) {
        g_printerr("timeslice: %s\n", _(MISPLACED_VS));
        return EXIT_USAGE;
    }
    if (self->n_before_vs == 0 && count_paths(self) + self->opens_example > TS_N_SIDES) {
        g_printerr("timeslice: %s\n",
                   _("A window shows one trace or two, not more. Repeated runs are given as A… --vs B…"));
        return EXIT_USAGE;
    }
    if (!ts_has_headroom(HEADROOM_FOR_GTK)) {
        g_printerr("timeslice: %s\n", _("There is not enough memory for a window, or no thread may start."));
        return EXIT_FAILURE;
    }
    if (!gtk_init_check()) {
        g_printerr("timeslice: %s\n", _("There is no display to open a window on. “timeslice --help” lists the "
                                        "commands that need none."));
        return EXIT_FAILURE;
    }
    return -1;
}

static void tell_of_skipped_plugins(TsWindow *window)
{
    for (const GSList *link = ts_plugins(); link; link = link->next) {
        const TsModule *module = link->data;
        if (module->status == TS_MODULE_SKIPPED)
            ts_toast(window, _("The plugin %s is skipped. %s"), module->name, module->problem);
    }
}

static void ts_application_activate(GApplication *application)
{
    TsApplication *self = TS_APPLICATION(application);
    TsWindow *window = ts_window_new(GTK_APPLICATION(self), !self->skips_cache);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *example = ts_data_path(TS_EXAMPLE_NAME);
    if (self->opens_example)
        g_strv_builder_add(builder, example);
    if (self->paths)
        g_strv_builder_addv(builder, (const char **)self->paths);
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    gtk_window_present(GTK_WINDOW(window));
    tell_of_skipped_plugins(window);
    if (self->n_before_vs > 0) {
        g_autofree const char **runs_a = g_memdup2(paths, sizeof(char *) * (self->n_before_vs + 1));
        runs_a[self->n_before_vs] = NULL;
        ts_window_open_runs(window, runs_a, (const char *const *)paths + self->n_before_vs);
    } else if (paths[0]) {
        ts_window_open(window, (const char *const *)paths, TS_OPEN_INSTEAD);
    }
}

static void ts_application_finalize(GObject *object)
{
    g_strfreev(TS_APPLICATION(object)->paths);
    G_OBJECT_CLASS(ts_application_parent_class)->finalize(object);
}

static void ts_application_class_init(TsApplicationClass *class)
{
    G_OBJECT_CLASS(class)->finalize = ts_application_finalize;
    G_APPLICATION_CLASS(class)->startup = ts_application_startup;
    G_APPLICATION_CLASS(class)->handle_local_options = ts_application_handle_local_options;
    G_APPLICATION_CLASS(class)->activate = ts_application_activate;
}

static void ts_application_init(TsApplication *self)
{
    const GOptionEntry options[] = {
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &self->skips_cache, _("Neither use nor fill the cache")},
        {"example", 0, 0, G_OPTION_ARG_NONE, &self->opens_example, _("Open the example trace")},
        {"vs", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_vs,
         _("The traces before it are runs of A, and those after it runs of B")},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (gpointer)&self->paths, NULL,
         _("[TRACE [TRACE]]")},
        G_OPTION_ENTRY_NULL,
    };
    g_application_add_main_option_entries(G_APPLICATION(self), options);
}

/* GLib, GTK and Mesa start a dozen threads. Each stack counts in full against a limit on memory, and each
 * thread's own heap would keep what a decoder has freed. */
static void make_threads_frugal(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    mallopt(M_ARENA_MAX, 1);
}

/* Each start is a process of its own: it may read standard input, and gives its memory back when it closes. */
TsApplication *ts_application_new(void)
{
    make_threads_frugal();
    ts_cancel_on_shortage();
    /* The lanes are painted on the CPU anyway, and emulated OpenGL makes a frame ten times slower. */
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_set_prgname(TS_APP_ID);
    g_set_application_name("Timeslice");
    return g_object_new(TS_TYPE_APPLICATION, "application-id", TS_APP_ID, "flags", G_APPLICATION_NON_UNIQUE,
                        NULL);
}
