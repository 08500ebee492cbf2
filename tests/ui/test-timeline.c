/* Moving through one trace with the keyboard and the mouse. */
#include "driver.h"

#include "base/settings.h"
#include "details/hover.h"
#include "support/traces.h"
#include "ui/details/details-pane.h"
#include "ui/panel/pages/page.h"

#define TRACE "ab-after.dat"

static TsTrace *trace_of(Driver *driver)
{
    return ts_view_get_trace(driver->view, TS_SIDE_A);
}

static TsRange range_of(Driver *driver)
{
    return ts_view_get_range(driver->view, TS_SIDE_A);
}

static TsRange emphasis_of(Driver *driver)
{
    TsRange emphasis;
    ts_view_get_emphasis(driver->view, TS_SIDE_A, &emphasis);
    return emphasis;
}

static double x_of(Driver *driver, gint64 time)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    return ts_frame_x_of(&frame, TS_SIDE_A, time);
}

static gint64 time_at(Driver *driver, double x)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    return ts_frame_time_at(&frame, TS_SIDE_A, x);
}

/* Zooms to one of the task's runs, well into the trace, and puts the pointer on it. */
static TsRange point_at_run(Driver *driver, const char *name)
{
    const TsTask *task = ts_test_task(trace_of(driver), name);
    guint span = task->states.n / 2;
    while (task->states.values[span].kind != TS_SPAN_RUN)
        span++;
    const TsRange run = {task->states.times[span], task->states.times[span + 1]};
    const gint64 length = run.end - run.begin;
    ts_view_set_range(driver->view, TS_SIDE_A, (TsRange){run.begin - 4 * length, run.end + 4 * length});
    g_autofree char *key = g_strdup_printf("cpu:%u", (guint)task->states.values[span].ref);
    point_at_time(driver, 0, key, run.begin + length / 2);
    return run;
}

static void test_keys_zoom_and_pan(Driver *driver, gconstpointer fixtures)
{
    static const char *const keys[][4] = {{"w", "s", "d", "a"}, {"plus", "minus", "Right", "Left"}};
    const gint64 whole = visible_length(driver, TS_SIDE_A);
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++) {
        xdotool("key --repeat 4 %s", keys[i][0]);
        WAIT_FOR(visible_length(driver, TS_SIDE_A) < whole / 3);
        const gint64 length = visible_length(driver, TS_SIDE_A);
        xdotool("key %s", keys[i][1]);
        WAIT_FOR(visible_length(driver, TS_SIDE_A) > length);
        const gint64 begin = range_of(driver).begin;
        xdotool("key %s", keys[i][2]);
        WAIT_FOR(range_of(driver).begin > begin);
        xdotool("key --repeat 2 %s", keys[i][3]);
        WAIT_FOR(range_of(driver).begin < begin);
        xdotool("key f");
        WAIT_FOR(visible_length(driver, TS_SIDE_A) == whole);
    }
}

static void test_wheel_zooms_at_pointer(Driver *driver, gconstpointer fixtures)
{
    const gint64 whole = visible_length(driver, TS_SIDE_A);
    const gint64 time = time_at(driver, 500);
    point_at_row(driver, 0, "cpu:1", 500);
    xdotool("keydown ctrl click --repeat 6 --delay 10 4 keyup ctrl");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < whole / 3);
    g_assert_cmpfloat_with_epsilon(x_of(driver, time), 500, 2);

    xdotool("keydown shift click 5 keyup shift");
    WAIT_FOR(x_of(driver, time) < 480);
}

static void test_drags_pan(Driver *driver, gconstpointer fixtures)
{
    xdotool("key w w w");
    point_at_row(driver, 0, "cpu:1", 600);
    const gint64 time = time_at(driver, 600);
    drag_by(GDK_BUTTON_MIDDLE, 100, 0);
    WAIT_FOR(G_APPROX_VALUE(x_of(driver, time), 700, 2));
    xdotool("keydown shift");
    drag_by(GDK_BUTTON_PRIMARY, -200, 0);
    xdotool("keyup shift");
    WAIT_FOR(G_APPROX_VALUE(x_of(driver, time), 500, 2));
    g_assert_cmpint(emphasis_of(driver).begin, ==, TS_NO_TIME);
}

static void test_drag_selects_without_repainting(Driver *driver, gconstpointer fixtures)
{
    point_at_row(driver, 0, "cpu:0", 400);
    const guint n_paints = ts_lane_area_count_paints(driver_area(driver, 0));
    point_at_row(driver, 0, "cpu:2", 700);
    drag_by(GDK_BUTTON_PRIMARY, -200, 0);
    WAIT_FOR(G_APPROX_VALUE(x_of(driver, emphasis_of(driver).begin), 500, 2));
    point_at_row(driver, 0, "cpu:2", 700);
    drag_by(GDK_BUTTON_PRIMARY, 100, 0);
    WAIT_FOR(G_APPROX_VALUE(x_of(driver, emphasis_of(driver).end), 800, 2));
    driver_settle(driver);
    g_assert_cmpuint(ts_lane_area_count_paints(driver_area(driver, 0)), ==, n_paints);

    const TsRange chosen = ts_view_get_selection(driver->view, TS_SIDE_A);
    g_assert_cmpfloat_with_epsilon(x_of(driver, chosen.begin), 500, 2);
    const gint64 whole = visible_length(driver, TS_SIDE_A);
    xdotool("key f");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < whole);
    g_assert_true(range_of(driver).begin < chosen.begin && range_of(driver).end > chosen.end);
    xdotool("key Escape");
    WAIT_FOR(!ts_view_has_selection(driver->view, TS_SIDE_A));
}

static void test_click_leads_the_events(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_selection(driver->view, TS_SIDE_A, (TsRange){time_at(driver, 300), time_at(driver, 400)});
    xdotool("key ctrl+f");
    point_at_row(driver, 0, "cpu:1", 900);
    xdotool("click 1");
    driver_settle(driver);
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    g_assert_cmpuint(
        ts_table_grid_get_selected(grid), ==,
        ts_store_find_time(ts_trace_store(trace_of(driver)), ts_view_get_cursor(driver->view, TS_SIDE_A)));
}

static void test_overview(Driver *driver, gconstpointer fixtures)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    const double y = -TS_RULER_HEIGHT - TS_OVERVIEW_HEIGHT / 2.0;
    point_at(driver_area(driver, 0), 400, y);
    drag_by(GDK_BUTTON_PRIMARY, 100, 0);
    WAIT_FOR(G_APPROX_VALUE(ts_frame_overview_x_of(&frame, range_of(driver).end), 500, 2));
    const gint64 length = visible_length(driver, TS_SIDE_A);
    point_at(driver_area(driver, 0), 450, y);
    drag_by(GDK_BUTTON_PRIMARY, 300, 0);
    WAIT_FOR(G_APPROX_VALUE(ts_frame_overview_x_of(&frame, range_of(driver).begin), 700, 2));
    g_assert_cmpint(visible_length(driver, TS_SIDE_A), ==, length);
}

static void test_hover_and_pick(Driver *driver, gconstpointer fixtures)
{
    const TsRange run = point_at_run(driver, "fifo-hog");
    WAIT_FOR(find_text(driver_area(driver, 0), "fifo-hog"));
    xdotool("click 1");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "fifo-hog"));
    g_assert_cmpint(ts_view_get_cursor(driver->view, TS_SIDE_A), >, run.begin);
    g_assert_cmpint(ts_view_get_cursor(driver->view, TS_SIDE_A), <, run.end);
    xdotool("key Escape");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), ""));
}

static void test_double_click_fits_run(Driver *driver, gconstpointer fixtures)
{
    const TsRange run = point_at_run(driver, "duty50");
    const gint64 length = visible_length(driver, TS_SIDE_A);
    xdotool("click --repeat 2 --delay 10 1");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < length);
    g_assert_cmpint(emphasis_of(driver).begin, ==, run.begin);
    g_assert_cmpint(emphasis_of(driver).end, ==, run.end);
}

static void test_steps_through_runs(Driver *driver, gconstpointer fixtures)
{
    xdotool("key n");
    WAIT_FOR(g_str_equal(driver->toast, "Click a task first"));
    const TsRange run = point_at_run(driver, "duty50");
    xdotool("click 1");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "duty50"));
    xdotool("key n");
    WAIT_FOR(emphasis_of(driver).begin >= run.end);
    const TsSpans *states = &ts_test_task(trace_of(driver), "duty50")->states;
    g_assert_true(ts_span_is_running(states->values[ts_spans_at(states, emphasis_of(driver).begin)]));
    g_assert_cmpint(ts_spans_totals(states, run.end, emphasis_of(driver).begin).ns[TS_SPAN_RUN], ==, 0);
    xdotool("key shift+n");
    WAIT_FOR(emphasis_of(driver).begin == run.begin && emphasis_of(driver).end == run.end);

    g_assert_false(ts_view_has_selection(driver->view, TS_SIDE_A));
}

static void test_walks_back_to_waker(Driver *driver, gconstpointer fixtures)
{
    const TsRange run = point_at_run(driver, "pong");
    xdotool("click 1 key b");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "ping"));
    g_assert_nonnull(strstr(driver->toast, "Woken by ping"));
    const gint64 first_hop = emphasis_of(driver).begin;
    g_assert_cmpint(first_hop, <, run.begin);
    xdotool("key b");
    WAIT_FOR(emphasis_of(driver).begin < first_hop);
    g_assert_true(g_str_has_prefix(driver->toast, "ping: "));
}

static void test_markers(Driver *driver, gconstpointer fixtures)
{
    const GArray *markers = ts_view_get_markers(driver->view, TS_SIDE_A);
    point_at_row(driver, 0, "cpu:1", 500);
    xdotool("key m");
    WAIT_FOR(markers->len == 1);
    g_assert_cmpfloat_with_epsilon(x_of(driver, g_array_index(markers, TsMarker, 0).time), 500, 2);

    point_at_row(driver, 0, "cpu:1", 800);
    xdotool("key shift+m");
    WAIT_FOR(find_text(driver->window, "Remove Marker"));
    const gint64 length = visible_length(driver, TS_SIDE_A);
    xdotool("type 'warm <b>'");
    xdotool("key Return");
    WAIT_FOR(!find_text(driver->window, "Remove Marker"));
    g_assert_cmpstr(g_array_index(markers, TsMarker, 1).note, ==, "warm <b>");
    g_assert_cmpint(visible_length(driver, TS_SIDE_A), ==, length);

    xdotool("key bracketright");
    WAIT_FOR(emphasis_of(driver).begin == g_array_index(markers, TsMarker, 0).time);

    point_at(driver_area(driver, 0), 501, -TS_RULER_HEIGHT / 2.0);
    xdotool("click 1");
    press(driver, "Remove Marker");
    WAIT_FOR(markers->len == 1);
    g_assert_cmpstr(g_array_index(markers, TsMarker, 0).note, ==, "warm <b>");
}

static void test_keyboard_alone(Driver *driver, gconstpointer fixtures)
{
    point_at_run(driver, "fifo-hog");
    xdotool("mousemove 1690 1090");
    TsLaneArea *area = driver_area(driver, 0);
    xdotool("key Home");
    for (guint i = 0; i < ts_view_find_row(driver->view, 0, TS_SIDE_A, "cpu:1"); i++)
        xdotool("key Down");
    WAIT_FOR(ts_lane_area_focus_row(area) && g_str_equal(ts_lane_area_focus_row(area)->key, "cpu:1"));
    g_autofree char *name = ts_row_describe(driver->view, ts_lane_area_focus_row(area));
    g_assert_true(g_str_has_prefix(name, "CPU 1"));
    gtk_test_accessible_assert_property(area, GTK_ACCESSIBLE_PROPERTY_LABEL, name);

    xdotool("key ctrl+Right");
    WAIT_FOR(find_text(area, "fifo-hog"));
    xdotool("key Return");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "fifo-hog"));
    const gint64 cursor = emphasis_of(driver).begin;
    xdotool("key shift+Left shift+Left");
    WAIT_FOR(emphasis_of(driver).begin < cursor && emphasis_of(driver).end == cursor);

    driver_settle(driver);
    xdotool("key F6");
    WAIT_FOR(gtk_widget_get_focus_child(find_widget(driver->window, TS_TYPE_DETAILS_PANE, NULL)));
    xdotool("key F6");
    WAIT_FOR(gtk_widget_get_focus_child(find_widget(driver->window, TS_TYPE_PAGE, NULL)) ||
             gtk_widget_get_focus_child(find_widget(driver->window, GTK_TYPE_STACK_SWITCHER, NULL)));
    xdotool("key F6");
    WAIT_FOR(gtk_widget_has_focus(GTK_WIDGET(area)));
}

/* The lightness of the lanes' bottom left pixel, as the window shows it. */
static guint8 background_of(Driver *driver)
{
    driver_settle(driver);
    GtkWidget *area = GTK_WIDGET(driver_area(driver, 0));
    g_autoptr(GdkPaintable) paintable = gtk_widget_paintable_new(area);
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gdk_paintable_snapshot(paintable, snapshot, gtk_widget_get_width(area), gtk_widget_get_height(area));
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    g_autoptr(GdkTexture) texture =
        gsk_renderer_render_texture(gtk_native_get_renderer(gtk_widget_get_native(area)), node,
                                    &GRAPHENE_RECT_INIT(1, gtk_widget_get_height(area) - 3, 1, 1));
    guint8 pixel[4];
    gdk_texture_download(texture, pixel, sizeof pixel);
    return pixel[1];
}

static void test_dark_style(Driver *driver, gconstpointer fixtures)
{
    g_assert_cmpuint(background_of(driver), >, 200);
    g_settings_set_string(ts_settings(), "color-scheme", "dark");
    WAIT_FOR(background_of(driver) < 80);
    g_settings_reset(ts_settings(), "color-scheme");
    WAIT_FOR(background_of(driver) > 200);
}

static void test_copies_picture(Driver *driver, gconstpointer fixtures)
{
    xdotool("key ctrl+shift+c");
    WAIT_FOR(g_str_equal(driver->toast, "Picture copied"));
    GdkClipboard *clipboard = gtk_widget_get_clipboard(GTK_WIDGET(driver->window));
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_init(&value, GDK_TYPE_TEXTURE);
    g_assert_true(gdk_content_provider_get_value(gdk_clipboard_get_content(clipboard), &value, NULL));
    g_assert_cmpint(gdk_texture_get_width(g_value_get_object(&value)), ==,
                    gtk_widget_get_width(GTK_WIDGET(driver_area(driver, 0))));
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/timeline/keys-zoom-and-pan", TRACE, test_keys_zoom_and_pan);
    driver_add("/timeline/wheel-zooms-at-pointer", TRACE, test_wheel_zooms_at_pointer);
    driver_add("/timeline/drags-pan", TRACE, test_drags_pan);
    driver_add("/timeline/drag-selects-without-repainting", TRACE, test_drag_selects_without_repainting);
    driver_add("/timeline/click-leads-the-events", TRACE, test_click_leads_the_events);
    driver_add("/timeline/overview", TRACE, test_overview);
    driver_add("/timeline/hover-and-pick", TRACE, test_hover_and_pick);
    driver_add("/timeline/double-click-fits-run", TRACE, test_double_click_fits_run);
    driver_add("/timeline/steps-through-runs", TRACE, test_steps_through_runs);
    driver_add("/timeline/walks-back-to-waker", TRACE, test_walks_back_to_waker);
    driver_add("/timeline/markers", TRACE, test_markers);
    driver_add("/timeline/keyboard-alone", TRACE, test_keyboard_alone);
    driver_add("/timeline/dark-style", TRACE, test_dark_style);
    driver_add("/timeline/copies-picture", TRACE, test_copies_picture);
    return g_test_run();
}
