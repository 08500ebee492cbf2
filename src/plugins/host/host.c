#include "plugins/host/host.h"

#include "base/paths.h"
#include "base/text-forms.h"
#include "base/units.h"
#include "loader/code-stamp.h"
#include "plugins/host/hosting.h"

#include <gmodule.h>
#include <link.h>

#define SUFFIX ".so"

static GSList *modules;
static GSList *hosted;

static void format_duration(int64_t ns, char *text, size_t size)
{
    g_autofree char *formatted = ts_format_duration(ns);
    g_strlcpy(text, formatted, size);
}

static TsPluginHost host = {TS_PLUGIN_REVISION, format_duration};

const GSList *ts_plugins(void)
{
    return modules;
}

const GSList *ts_hosted(void)
{
    return hosted;
}

static void start_hosting(void)
{
    ts_host_fill_events(&host);
    ts_host_fill_schedule(&host);
    ts_host_fill_analysis(&host);
    ts_host_fill_account(&host);
    ts_host_fill_runs(&host);
    ts_host_fill_lanes(&host);
    ts_host_fill_reports(&host);
    ts_printer_set_override(ts_print_with_plugins);
    ts_core_decoder_register(&ts_plugin_schedules);
    ts_lane_provider_register(&ts_plugin_lanes);
    ts_register_plugin_sources();
}

/* The dynamic linker dies of SIGBUS on a file that is cut short. The table of sections comes last. */
static gboolean check_whole(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return FALSE;
    const gsize size = g_mapped_file_get_length(file);
    const ElfW(Ehdr) *header = (const void *)g_mapped_file_get_contents(file);
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return ts_fail(error, TS_ERROR_INPUT, _("It is not a shared library."));
    if (header->e_ehsize == sizeof *header &&
        header->e_shoff + (guint64)header->e_shnum * header->e_shentsize > size)
        return ts_fail(error, TS_ERROR_INPUT, _("The file is cut short."));
    return TRUE;
}

static const TsPluginTextForm *text_forms_of(const TsPlugin *plugin)
{
    static const TsPluginTextForm none = {0};
    return plugin->revision >= 2 && plugin->text_forms ? plugin->text_forms : &none;
}

static gboolean check_plugin(const TsPlugin *plugin, GError **error)
{
    if (!plugin)
        return ts_fail(error, TS_ERROR_INPUT, _("It does not export “ts_plugin”."));
    if (plugin->abi != TS_PLUGIN_ABI)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("It was built for plugin ABI %u, and this Timeslice has ABI %u."), plugin->abi,
                       TS_PLUGIN_ABI);
    if (plugin->revision > TS_PLUGIN_REVISION)
        return ts_fail(error, TS_ERROR_INPUT, _("It was built for a newer Timeslice."));
    if (!plugin->title || !plugin->events)
        return ts_fail(error, TS_ERROR_INPUT, _("It has no title or names no events."));
    for (const TsPluginTextForm *each = text_forms_of(plugin); each->event; each++)
        if (!each->form || !ts_text_form_is_valid(each->event, each->form))
            return ts_fail(error, TS_ERROR_INPUT, _("Its text form for “%s” is not valid."), each->event);
    return ts_check_plugin_reports(plugin, error);
}

static const TsPlugin *open_plugin(const char *path, GError **error)
{
    GModule *module = check_whole(path, error) ? g_module_open_full(path, G_MODULE_BIND_LOCAL, error) : NULL;
    gpointer plugin = NULL;
    if (!module)
        return NULL;
    g_module_symbol(module, "ts_plugin", &plugin);
    if (check_plugin(plugin, error))
        return plugin;
    g_module_close(module);
    return NULL;
}

static void load(TsModule *module, const char *path)
{
    g_autoptr(GError) error = NULL;
    const TsPlugin *plugin = open_plugin(path, &error);
    if (!plugin) {
        module->status = TS_MODULE_SKIPPED;
        module->problem = g_utf8_make_valid(error->message, -1);
        return;
    }
    if (!hosted)
        start_hosting();
    if (plugin->start)
        plugin->start(&host);
    ts_code_stamp_add(plugin);
    hosted = g_slist_append(hosted, (gpointer)plugin);
    ts_register_plugin_reports(plugin);
    for (const TsPluginTextForm *each = text_forms_of(plugin); each->event; each++)
        ts_text_form_declare(each->event, each->form);
    module->status = TS_MODULE_LOADED;
    module->description = g_utf8_make_valid(
        ts_plugin_translate(plugin, plugin->description ? plugin->description : plugin->title), -1);
}

static int compare_name(gconstpointer module, gconstpointer name)
{
    return strcmp(((const TsModule *)module)->name, name);
}

static GSList *list_files(const char *folder)
{
    g_autoptr(GDir) listing = g_path_is_absolute(folder) ? g_dir_open(folder, 0, NULL) : NULL;
    GSList *files = NULL;
    for (const char *file; listing && (file = g_dir_read_name(listing));)
        if (g_str_has_suffix(file, SUFFIX) && file[0] != '.')
            files = g_slist_prepend(files, g_strdup(file));
    return g_slist_sort(files, (GCompareFunc)strcmp);
}

static void search(const char *folder, const char *const *disabled)
{
    GSList *files = list_files(folder);
    for (const GSList *link = files; link; link = link->next) {
        g_autofree char *path = g_build_filename(folder, link->data, NULL);
        g_autofree char *name = g_utf8_make_valid(link->data, strlen(link->data) - strlen(SUFFIX));
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_slist_find_custom(modules, name, compare_name))
            continue;
        TsModule *module =
            TS_NEW(TsModule, g_steal_pointer(&name), g_filename_display_name(path), TS_MODULE_DISABLED);
        modules = g_slist_append(modules, module);
        if (!g_strv_contains(disabled, module->name))
            load(module, path);
    }
    g_slist_free_full(files, g_free);
}

static GStrv split_variable(const char *name, const char *separator)
{
    const char *value = g_getenv(name);
    return g_strsplit(value ? value : "", separator, -1);
}

void ts_plugins_load(const char *const *disabled)
{
    g_auto(GStrv) named = split_variable("TIMESLICE_DISABLED_PLUGINS", ",");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)named);
    if (disabled)
        g_strv_builder_addv(builder, (const char **)disabled);
    g_auto(GStrv) left_out = g_strv_builder_end(builder);

    g_auto(GStrv) extra = split_variable("TIMESLICE_PLUGIN_PATH", G_SEARCHPATH_SEPARATOR_S);
    g_autofree char *own = g_build_filename(g_get_user_data_dir(), "timeslice", "plugins", NULL);
    g_autofree char *installed = ts_private_path("plugins");
    for (guint i = 0; extra[i]; i++)
        search(extra[i], (const char *const *)left_out);
    search(own, (const char *const *)left_out);
    search(installed, (const char *const *)left_out);
}

gboolean ts_plugins_switch(GSettings *settings, const char *name, gboolean is_on)
{
    g_auto(GStrv) before = g_settings_get_strv(settings, TS_DISABLED_PLUGINS_KEY);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; before[i]; i++)
        if (!g_str_equal(before[i], name))
            g_strv_builder_add(builder, before[i]);
    if (!is_on)
        g_strv_builder_add(builder, name);
    g_auto(GStrv) after = g_strv_builder_end(builder);
    return g_settings_set_strv(settings, TS_DISABLED_PLUGINS_KEY, (const char *const *)after);
}
