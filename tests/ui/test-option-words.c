/* No field of the window speaks as the command line's help does, of a GLOB, a LIST or a T. */
#include "driver.h"

#include "query/lane.h"
#include "query/report.h"
#include "view/shown-page.h"

static void assert_plain(const char *text)
{
    if (text &&
        g_regex_match_simple("\\b(?!(CPU|PELT|ID|TID|PID|IPI|IRQ|CSV|JSON|A|B)\\b)[A-Z]+\\b", text, 0, 0))
        g_test_fail_printf("“%s” is not in plain words", text);
}

static void check_options(const TsOptionSpec *specs)
{
    for (const TsOptionSpec *spec = specs; spec && spec->name; spec++) {
        if ((spec->type == TS_OPTION_TEXT || spec->type == TS_OPTION_FILE) && !spec->labels)
            g_test_fail_printf("The option “%s” has no example for the window", spec->name);
        assert_plain(spec->title);
        assert_plain(spec->description);
        assert_plain(spec->labels);
    }
}

static void test_every_option(void)
{
    check_options(ts_lane_options());
    for (const GSList *link = ts_reports(); link; link = link->next)
        check_options(((const TsReport *)link->data)->options);
}

/* Returns how many fields have a placeholder. */
static guint check_fields(GtkWidget *widget)
{
    const char *placeholder = GTK_IS_TEXT(widget) ? gtk_text_get_placeholder_text(GTK_TEXT(widget)) : NULL;
    guint count = placeholder != NULL;
    assert_plain(placeholder);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        count += check_fields(child);
    return count;
}

static void test_every_field(Driver *driver, gconstpointer fixtures)
{
    /* A page has no fields until it has been shown. */
    for (const GSList *link = ts_reports(); link; link = link->next)
        ts_view_set_page(driver->view, ((const TsReport *)link->data)->name);
    g_assert_cmpuint(check_fields(GTK_WIDGET(driver->window)), >, 50);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    g_test_add_func("/option-words/options", test_every_option);
    driver_add("/option-words/fields", "ab-before.dat ab-after.dat", test_every_field);
    return g_test_run();
}
