#include "ui/record/record-form.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/settings.h"
#include "ui/feedback.h"

#include <glib/gi18n-lib.h>

#define MACHINE_KEY "record-machine"
#define UNTIL_KEY "record-until"
#define STACKS_KEY "record-stacks"
#define LEFT_OUT_KEY "record-left-out"
#define FOLDER_KEY "record-folder"

typedef enum {
    FIELD_HOST,
    FIELD_DURATION,
    FIELD_LAST,
    FIELD_WAIT,
    FIELD_COMM,
    FIELD_PIDS,
    FIELD_MARKER,
    FIELD_MEMORY,
    FIELD_COMMAND,
    FIELD_WORKING_FOLDER,
    FIELD_BUFFER,
    N_FIELDS,
} FieldId;

/* An entry. It is shown, or must be filled in, if one of the choices that are listed is made. */
typedef struct {
    const char *key;
    const char *option; /* or NULL */
    const char *label;  /* N_() */
    const char *hint;   /* N_() */
    const char *shown_for;
    const char *needed_for;
} Field;

static const Field fields[N_FIELDS] = {
    [FIELD_HOST] = {"record-host", "--ssh", N_("Host"), N_("user@host, as for ssh"), "host", "host"},
    [FIELD_DURATION] = {"record-duration", "--duration", N_("Duration"), N_("Such as 5s"), "duration",
                        "duration"},
    [FIELD_LAST] = {"record-last", "--last", N_("Keep the last"), N_("Such as 2s"), "trigger", "trigger"},
    [FIELD_WAIT] = {"record-wait", "--stop-if-wait", N_("Stop at a wait of"), N_("Never, or such as 10ms"),
                    "trigger", ""},
    [FIELD_COMM] = {"record-comm", "--comm", N_("By tasks named"), N_("Any, or such as audio*"), "trigger", ""},
    [FIELD_PIDS] = {"record-pids", "--pid", N_("Or with the ids"), N_("Any, or such as 812,900-910"), "trigger",
                    ""},
    [FIELD_MARKER] = {"record-marker", "--stop-on-marker", N_("Stop at the marker"),
                      N_("Never, or such as *missed*"), "trigger", ""},
    [FIELD_MEMORY] = {"record-memory", "--memory", N_("Memory in MiB"), N_("Automatic"), "trigger", ""},
    [FIELD_COMMAND] = {"record-command", NULL, N_("Command"), N_("Runs as you, without a shell"),
                       "command trigger", "command"},
    [FIELD_WORKING_FOLDER] = {"record-working-folder", NULL, N_("Run it in"), N_("Your home folder"),
                              "command trigger", ""},
    [FIELD_BUFFER] = {"record-buffer", "--buffer-size", N_("KiB for each CPU’s buffer"), N_("Automatic"),
                      "here host", ""},
};

struct _TsRecordForm {
    AdwBin parent;
    GtkGrid *machine_fields;
    GtkGrid *until_fields;
    GtkGrid *buffer_fields;
    GtkBox *groups;
    GtkLabel *folder;
    GtkWidget *labels[N_FIELDS];
    GtkWidget *entries[N_FIELDS];
    GtkCheckButton *checks[TS_N_SIGNAL_GROUPS];
};

G_DEFINE_FINAL_TYPE(TsRecordForm, ts_record_form, ADW_TYPE_BIN)

static gboolean is_chosen(const char *choices)
{
    g_autofree char *machine = g_settings_get_string(ts_settings(), MACHINE_KEY);
    g_autofree char *until = g_settings_get_string(ts_settings(), UNTIL_KEY);
    return strstr(choices, machine) || strstr(choices, until);
}

static char *dup_folder(void)
{
    g_autoptr(GVariant) chosen = g_settings_get_value(ts_settings(), FOLDER_KEY);
    return *g_variant_get_bytestring(chosen)
               ? g_variant_dup_bytestring(chosen, NULL)
               : g_build_filename(g_get_user_data_dir(), "timeslice", "recordings", NULL);
}

/* NULL for a field that is empty or out of sight. */
static char *dup_value(TsRecordForm *self, FieldId id)
{
    g_autofree char *text = g_strstrip(g_strdup(gtk_editable_get_text(GTK_EDITABLE(self->entries[id]))));
    return *text && is_chosen(fields[id].shown_for) ? g_steal_pointer(&text) : NULL;
}

static TsSignalGroups read_groups(TsRecordForm *self)
{
    TsSignalGroups groups = 0;
    for (guint i = 0; i < TS_N_SIGNAL_GROUPS; i++)
        if (gtk_check_button_get_active(self->checks[i]))
            groups |= ts_signal_groups[i].group;
    return groups;
}

static void add_option(GStrvBuilder *arguments, const char *option, const char *value)
{
    g_autofree char *argument = g_strconcat(option, "=", value, NULL);
    g_strv_builder_add(arguments, argument);
}

static gboolean add_fields(TsRecordForm *self, GStrvBuilder *arguments, GError **error)
{
    for (FieldId id = 0; id < N_FIELDS; id++) {
        g_autofree char *value = dup_value(self, id);
        if (value && fields[id].option)
            add_option(arguments, fields[id].option, value);
        if (!value && is_chosen(fields[id].needed_for)) {
            gtk_widget_grab_focus(self->entries[id]);
            return ts_fail(error, TS_ERROR_USAGE, _("Fill in “%s”."), _(fields[id].label));
        }
    }
    return TRUE;
}

static gboolean add_command(TsRecordForm *self, GStrvBuilder *arguments, GError **error)
{
    g_autofree char *command = dup_value(self, FIELD_COMMAND);
    g_auto(GStrv) words = NULL;
    if (!command)
        return TRUE;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return FALSE;
    g_strv_builder_add(arguments, "--");
    g_strv_builder_addv(arguments, (const char **)words);
    return TRUE;
}

static void name_option(GString *message, const char *option, const char *label)
{
    g_autofree char *name = g_strdup_printf(_("“%s”"), label);
    g_string_replace(message, option, name, 0);
}

char *ts_record_form_reword(char *message)
{
    GString *text = g_string_new(message);
    g_free(message);
    name_option(text, "--signals", _("Events"));
    for (FieldId id = 0; id < N_FIELDS; id++)
        if (fields[id].option)
            name_option(text, fields[id].option, _(fields[id].label));
    return g_string_free(text, FALSE);
}

/* On a host, the command starts in the home folder and with the environment of the login. */
static TsSurroundings *read_surroundings(TsRecordForm *self, gboolean is_here)
{
    g_autofree char *typed = dup_value(self, FIELD_WORKING_FOLDER);
    const char *folder = !typed || g_str_equal(typed, "~") ? "."
                         : g_str_has_prefix(typed, "~/")   ? typed + 2
                                                           : typed;
    if (!is_here)
        return TS_NEW(TsSurroundings, .folder = g_strdup(folder));
    /* The renderer is the window's own choice. */
    return TS_NEW(TsSurroundings, .folder = g_canonicalize_filename(folder, g_get_home_dir()),
                  .environment = g_environ_unsetenv(g_get_environ(), "GSK_RENDERER"));
}

TsRecordRequest *ts_record_form_read(TsRecordForm *self, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *folder = dup_folder();
    g_autofree char *groups = ts_signal_groups_format(read_groups(self), ",");
    add_option(builder, "--output", folder);
    add_option(builder, "--signals", groups);
    if (g_settings_get_boolean(ts_settings(), STACKS_KEY))
        g_strv_builder_add(builder, "--stacks");
    if (!add_fields(self, builder, error) || !add_command(self, builder, error))
        return NULL;
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    TsRecordRequest *request = ts_record_request_parse((const char *const *)arguments, error);
    if (!request)
        (*error)->message = ts_record_form_reword((*error)->message);
    else if (request->command)
        request->surroundings = read_surroundings(self, !request->host);
    return request;
}

static void update(TsRecordForm *self)
{
    for (FieldId id = 0; id < N_FIELDS; id++) {
        gtk_widget_set_visible(self->labels[id], is_chosen(fields[id].shown_for));
        gtk_widget_set_visible(self->entries[id], is_chosen(fields[id].shown_for));
    }
    g_autofree char *folder = dup_folder();
    ts_label_set_printable(self->folder, folder);
}

static void add_field(TsRecordForm *self, FieldId id, GtkGrid *grid)
{
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "name", fields[id].key, "placeholder-text", _(fields[id].hint), "hexpand",
                     TRUE, "activates-default", TRUE, "width-chars", 10, NULL);
    g_settings_bind(ts_settings(), fields[id].key, entry, "text", G_SETTINGS_BIND_DEFAULT);
    self->entries[id] = entry;
    self->labels[id] = g_object_new(GTK_TYPE_LABEL, "label", _(fields[id].label), "xalign", 0.0,
                                    "mnemonic-widget", entry, NULL);
    gtk_grid_attach(grid, self->labels[id], 0, id, 1, 1);
    gtk_grid_attach(grid, entry, 1, id, 1, 1);
}

/* The settings list what is left out, so that a later version's new groups are recorded. */
static void keep_groups(TsRecordForm *self)
{
    g_autofree char *names = ts_signal_groups_format(TS_GROUP_ALL & ~read_groups(self), ",");
    g_auto(GStrv) left_out = g_strsplit(names, ",", -1);
    g_settings_set_strv(ts_settings(), LEFT_OUT_KEY, (const char *const *)left_out);
}

static void add_groups(TsRecordForm *self)
{
    g_auto(GStrv) left_out = g_settings_get_strv(ts_settings(), LEFT_OUT_KEY);
    for (guint i = 0; i < TS_N_SIGNAL_GROUPS; i++) {
        const TsSignalGroup *group = &ts_signal_groups[i];
        const gboolean is_optional = group->group != TS_GROUP_ALWAYS;
        self->checks[i] =
            g_object_new(GTK_TYPE_CHECK_BUTTON, "label", _(group->description), "tooltip-text", group->name,
                         "sensitive", is_optional, "active",
                         !is_optional || !g_strv_contains((const char *const *)left_out, group->name), NULL);
        g_signal_connect_swapped(self->checks[i], "toggled", G_CALLBACK(keep_groups), self);
        gtk_box_append(self->groups, GTK_WIDGET(self->checks[i]));
    }
}

static void on_choose_folder(GtkWidget *self, const char *action, GVariant *parameter)
{
    ts_run_chooser(self,
                   gtk_file_chooser_native_new(_("Folder for Recordings"),
                                               GTK_WINDOW(gtk_widget_get_root(self)),
                                               GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, NULL, NULL),
                   "form.set-folder");
}

static void on_set_folder(GtkWidget *self, const char *action, GVariant *path)
{
    g_settings_set_value(ts_settings(), FOLDER_KEY, path);
}

static void ts_record_form_class_init(TsRecordFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "form.choose-folder", NULL, on_choose_folder);
    gtk_widget_class_install_action(widget_class, "form.set-folder", "ay", on_set_folder);
    gtk_widget_class_set_template_from_resource(widget_class, "/org/timeslice/Timeslice/record/record-form.ui");
    gtk_widget_class_bind_template_child(widget_class, TsRecordForm, machine_fields);
    gtk_widget_class_bind_template_child(widget_class, TsRecordForm, until_fields);
    gtk_widget_class_bind_template_child(widget_class, TsRecordForm, buffer_fields);
    gtk_widget_class_bind_template_child(widget_class, TsRecordForm, groups);
    gtk_widget_class_bind_template_child(widget_class, TsRecordForm, folder);
}

static void ts_record_form_init(TsRecordForm *self)
{
    static const char *const choice_keys[] = {MACHINE_KEY, UNTIL_KEY, STACKS_KEY};
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GSimpleActionGroup) choices = g_simple_action_group_new();
    for (guint i = 0; i < G_N_ELEMENTS(choice_keys); i++) {
        g_autoptr(GAction) action = g_settings_create_action(ts_settings(), choice_keys[i]);
        g_action_map_add_action(G_ACTION_MAP(choices), action);
    }
    gtk_widget_insert_action_group(GTK_WIDGET(self), "settings", G_ACTION_GROUP(choices));
    for (FieldId id = 0; id < N_FIELDS; id++)
        add_field(self, id,
                  id == FIELD_HOST     ? self->machine_fields
                  : id == FIELD_BUFFER ? self->buffer_fields
                                       : self->until_fields);
    add_groups(self);
    g_signal_connect_object(ts_settings(), "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}
