/* No two commands share a key. */
#include "driver.h"

#include "ui/record/record-dialog.h"
#include "view/shown-page.h"

typedef void (*Visit)(GtkWidget *widget, gpointer data);

static void visit_all(GtkWidget *widget, Visit visit, gpointer data)
{
    visit(widget, data);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        visit_all(child, visit, data);
}

static GHashTable *new_keys(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void assert_free(GHashTable *keys, const char *key, const char *command)
{
    const char *other = g_hash_table_lookup(keys, key);
    if (!other || g_str_equal(other, command))
        return;
    g_test_message("%s is the key of both “%s” and “%s”", key, other, command);
    g_test_fail();
}

static void claim(GHashTable *keys, const char *key, const char *command)
{
    assert_free(keys, key, command);
    g_hash_table_insert(keys, g_strdup(key), g_strdup(command));
}

/* Shortcuts. */

static void claim_trigger(GHashTable *keys, GtkShortcutTrigger *trigger, const char *command)
{
    if (GTK_IS_ALTERNATIVE_TRIGGER(trigger)) {
        claim_trigger(keys, gtk_alternative_trigger_get_first(GTK_ALTERNATIVE_TRIGGER(trigger)), command);
        claim_trigger(keys, gtk_alternative_trigger_get_second(GTK_ALTERNATIVE_TRIGGER(trigger)), command);
    } else if (GTK_IS_KEYVAL_TRIGGER(trigger)) {
        g_autofree char *key = gtk_shortcut_trigger_to_string(trigger);
        /* Escape ends whatever is nearest, by design. */
        if (!g_str_equal(key, "Escape"))
            claim(keys, key, command);
    }
}

/* GTK's own bindings, which move the focus, emit signals. */
static GHashTable *list_shortcuts(GtkWidget *widget)
{
    GHashTable *keys = new_keys();
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        const guint n =
            GTK_IS_SHORTCUT_CONTROLLER(controller) ? g_list_model_get_n_items(G_LIST_MODEL(controller)) : 0;
        for (guint k = 0; k < n; k++) {
            g_autoptr(GtkShortcut) shortcut = g_list_model_get_item(G_LIST_MODEL(controller), k);
            GtkShortcutAction *action = gtk_shortcut_get_action(shortcut);
            g_autofree char *command = GTK_IS_CALLBACK_ACTION(action)
                                           ? g_strdup_printf("%s %p", G_OBJECT_TYPE_NAME(widget), action)
                                           : gtk_shortcut_action_to_string(action);
            if (!GTK_IS_SIGNAL_ACTION(action))
                claim_trigger(keys, gtk_shortcut_get_trigger(shortcut), command);
        }
    }
    return keys;
}

static void assert_key_free(gpointer key, gpointer command, gpointer keys)
{
    assert_free(keys, key, command);
}

static void check_against_window(GtkWidget *widget, gpointer window_keys)
{
    /* A popover has the keyboard to itself while it is open. */
    if (GTK_IS_NATIVE(widget) || !g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Ts"))
        return;
    g_autoptr(GHashTable) keys = list_shortcuts(widget);
    g_hash_table_foreach(keys, assert_key_free, window_keys);
}

static void test_shortcuts(Driver *driver, gconstpointer fixtures)
{
    g_autoptr(GHashTable) keys = list_shortcuts(GTK_WIDGET(driver->window));
    g_assert_cmpstr(g_hash_table_lookup(keys, "F1"), ==, "action(app.help)");
    visit_all(GTK_WIDGET(driver->window), check_against_window, keys);
}

static void test_both_copies_have_a_key(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_page(driver->view, "cpus");
    driver_settle(driver);
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 0);
    xdotool("key ctrl+shift+t");
    WAIT_FOR(*driver->toast);
    g_autofree char *text = dup_clipboard_text();
    ts_assert_has_text(text, "CPU");
    xdotool("key ctrl+shift+c");
    WAIT_FOR(g_str_equal(driver->toast, "Picture copied"));
}

/* Mnemonics. */

typedef struct {
    const char *catalogue; /* the text of a .po file, or NULL for English */
    GHashTable *keys;
} Mnemonics;

/* The catalogue is read as text, since the machine need not have the locale. NULL if it lacks the label. */
static char *translate(const char *catalogue, const char *label)
{
    if (!catalogue)
        return g_strdup(label);
    g_autofree char *entry = g_strdup_printf("\nmsgid \"%s\"\nmsgstr \"", label);
    const char *found = strstr(catalogue, entry);
    return found ? g_strndup(found + strlen(entry), strcspn(found + strlen(entry), "\"")) : NULL;
}

static void claim_mnemonic(const Mnemonics *mnemonics, const char *english)
{
    g_autofree char *label = translate(mnemonics->catalogue, english);
    const char *mark = label ? strchr(label, '_') : NULL;
    if (!mark)
        return;
    g_autofree char *key = g_utf8_strdown(mark + 1, g_utf8_next_char(mark + 1) - mark - 1);
    claim(mnemonics->keys, key, label);
}

static void check_menu(const Mnemonics *mnemonics, GMenuModel *menu)
{
    for (int i = 0; i < g_menu_model_get_n_items(menu); i++) {
        g_autofree char *label = NULL;
        g_autoptr(GMenuModel) section = g_menu_model_get_item_link(menu, i, G_MENU_LINK_SECTION);
        if (section)
            check_menu(mnemonics, section);
        else if (g_menu_model_get_item_attribute(menu, i, G_MENU_ATTRIBUTE_LABEL, "s", &label))
            claim_mnemonic(mnemonics, label);
    }
}

/* A menu has its keys to itself. The labels that are in sight together share theirs. */
static void check_mnemonics(GtkWidget *widget, gpointer data)
{
    const Mnemonics *mnemonics = data;
    if (GTK_IS_POPOVER_MENU(widget) && gtk_popover_menu_get_menu_model(GTK_POPOVER_MENU(widget))) {
        g_autoptr(GHashTable) keys = new_keys();
        check_menu(&(Mnemonics){mnemonics->catalogue, keys},
                   gtk_popover_menu_get_menu_model(GTK_POPOVER_MENU(widget)));
    }
    if (GTK_IS_LABEL(widget) && gtk_widget_get_mapped(widget) && gtk_label_get_use_underline(GTK_LABEL(widget)))
        claim_mnemonic(mnemonics, gtk_label_get_label(GTK_LABEL(widget)));
}

static void check_window(gpointer window)
{
    const char *catalogues[] = {NULL, ts_test_contents(ts_test_fixture("../../po/de.po"))};
    settle(window);
    for (guint i = 0; i < G_N_ELEMENTS(catalogues); i++) {
        g_autoptr(GHashTable) keys = new_keys();
        visit_all(window, check_mnemonics, &(Mnemonics){catalogues[i], keys});
        g_assert_cmpuint(g_hash_table_size(keys), >, 1);
    }
}

static void test_mnemonics(Driver *driver, gconstpointer fixtures)
{
    xdotool("key ctrl+l");
    ts_view_set_hidden(driver->view, "cpu:0", TRUE);
    check_window(driver->window);
    xdotool("key ctrl+e");
    WAIT_FOR(!gtk_window_is_active(GTK_WINDOW(driver->window)) && find_dialog(GTK_TYPE_WINDOW));
    check_window(find_dialog(GTK_TYPE_WINDOW));
    gtk_window_close(find_dialog(GTK_TYPE_WINDOW));
    WAIT_FOR(gtk_window_is_active(GTK_WINDOW(driver->window)));
    xdotool("key ctrl+r");
    WAIT_FOR(find_dialog(TS_TYPE_RECORD_DIALOG));
    check_window(find_dialog(TS_TYPE_RECORD_DIALOG));
    gtk_window_close(find_dialog(TS_TYPE_RECORD_DIALOG));
    ts_view_set_traces(driver->view, NULL, NULL);
    check_window(driver->window);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/keys/shortcuts", "ab-before.dat ab-after.dat", test_shortcuts);
    driver_add("/keys/copies", "ab-after.dat", test_both_copies_have_a_key);
    driver_add("/keys/mnemonics", "ab-before.dat ab-after.dat", test_mnemonics);
    return g_test_run();
}
