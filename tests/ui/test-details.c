/* The details of each kind of thing, Back and Forward, and what a click means for the tables. */
#include "driver.h"

#include "base/units.h"
#include "draw/plot.h"
#include "support/pixels.h"
#include "support/reports.h"
#include "ui/details/details-pane.h"
#include "view/inspection.h"
#include "view/shown-page.h"

#define CHAIN "paths/chain.dat"

static TsTrace *trace_of(Driver *driver)
{
    return ts_view_get_trace(driver->view, TS_SIDE_A);
}

static GtkWidget *pane_of(Driver *driver)
{
    return find_widget(driver->window, TS_TYPE_DETAILS_PANE, NULL);
}

static GtkLabel *wait_for_detail(Driver *driver, const char *text)
{
    g_test_message("Waiting for “%s”", text);
    WAIT_FOR(pane_of(driver) && find_label(pane_of(driver), text));
    driver_settle(driver);
    return find_label(pane_of(driver), text);
}

static TsTarget row_of(Driver *driver, const char *command, guint row)
{
    return ts_table_target(ts_test_table(trace_of(driver), "%s", command), row);
}

/* Another button comes first, so that two clicks are never a double one. */
static void click_time(Driver *driver, const char *key, gint64 time)
{
    point_at_row(driver, 0, key, 60);
    xdotool("click 2");
    point_at_time(driver, 0, key, time);
    xdotool("click 1");
}

static void click_range(Driver *driver, const char *key, TsRange range)
{
    ts_view_set_pinned(driver->view, key, TRUE);
    ts_view_frame(driver->view, TS_SIDE_A, range);
    click_time(driver, key, ts_range_at(range, 0.5));
}

static void click_link(Driver *driver, const char *text)
{
    click_at(wait_for_detail(driver, text), 12, 8);
}

static void test_wait_and_its_links(Driver *driver, gconstpointer fixtures)
{
    const TsRange wait = row_of(driver, "waits --comm=janitor", 0).range;
    g_assert_null(pane_of(driver));
    click_range(driver, "task:janitor", wait);
    wait_for_detail(driver, "janitor waited 25.1 ms for CPU 3");
    const TsRange before = ts_view_get_range(driver->view, TS_SIDE_A);

    click_link(driver, "indexer was running");
    wait_for_detail(driver, "indexer ran 25.1 ms on CPU 3");
    g_assert_cmpstr(picked_name(driver, TS_SIDE_A), ==, "indexer");
    click_link(driver, "Woken by janitor");
    wait_for_detail(driver, "janitor ran");

    xdotool("key alt+Left");
    wait_for_detail(driver, "indexer ran");
    click_widget(find_widget(pane_of(driver), GTK_TYPE_BUTTON, "back"));
    wait_for_detail(driver, "janitor waited");
    g_assert_cmpstr(picked_name(driver, TS_SIDE_A), ==, "janitor");
    g_assert_cmpint(ts_view_get_range(driver->view, TS_SIDE_A).begin, ==, before.begin);
    xdotool("click 9");
    wait_for_detail(driver, "indexer ran");
    /* After a side button, GTK 4.18 keeps its grab until the next click, and warns if the window closes first.
     */
    xdotool("click 1");
    wait_for_detail(driver, "janitor waited");
}

static void test_run_and_sleep(Driver *driver, gconstpointer fixtures)
{
    const TsRange wait = row_of(driver, "waits --comm=janitor", 0).range;
    click_range(driver, "cpu:3", wait);
    wait_for_detail(driver, "indexer ran 25.1 ms on CPU 3");
    click_range(driver, "task:front", wait);
    wait_for_detail(driver, "front slept for");
    wait_for_detail(driver, "janitor was preempted by indexer");
    wait_for_detail(driver, "Woken by janitor");
}

static void test_slice(Driver *driver, gconstpointer fixtures)
{
    const TsRange slice = row_of(driver, "slices", 0).range;
    ts_view_set_pinned(driver->view, "task:client", TRUE);
    click_range(driver, "task:client/slices", slice);
    wait_for_detail(driver, "request 90, 43.8 ms");
    wait_for_detail(driver, "backend slept until a timer");
}

static void test_interrupt(Driver *driver, gconstpointer fixtures)
{
    const TsTable *log = ts_test_table(trace_of(driver), "irq-log");
    const TsTarget interrupt = ts_table_target(log, 0);
    g_autofree char *key = g_strdup_printf("cpu:%u", interrupt.cpu);
    g_autofree char *begin = ts_format_time(interrupt.range.begin);
    ts_view_set_pinned(driver->view, key, TRUE);
    ts_view_frame(driver->view, TS_SIDE_A, interrupt.range);
    driver_settle(driver);
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    const TsRow *row = driver_row(driver, 0, key);
    click_at(driver_area(driver, 0), ts_frame_x_of(&frame, TS_SIDE_A, ts_range_at(interrupt.range, 0.5)),
             ts_frame_top_of(&frame, row) + ts_row_strip(row).top + 1);
    wait_for_detail(driver, begin);
    wait_for_detail(driver, ts_store_event(ts_trace_store(trace_of(driver)), interrupt.event).klass->name);
}

static void test_curve(Driver *driver, gconstpointer fixtures)
{
    ts_view_switch_lanes(driver->view, "util_avg", TRUE);
    ts_view_set_expanded(driver->view, "cpu:1", TRUE);
    click_range(driver, "cpu:1/util_avg", row_of(driver, "waits", 0).range);
    wait_for_detail(driver, "util_avg of CPU 1");
    const TsLane *lane = driver_row(driver, 0, "cpu:1/util_avg")->lane;
    const double value = ts_curve_value_at(&g_array_index(lane->curves, TsCurve, 0),
                                           ts_view_get_cursor(driver->view, TS_SIDE_A));
    g_autofree char *text = ts_format_unit(value, lane->unit);
    wait_for_detail(driver, text);
}

static void test_event_and_its_stack(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_filter(driver->view, "sched_switch: prev_comm == \"pong\"");
    xdotool("key ctrl+f");
    driver_settle(driver);
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 1);
    wait_for_detail(driver, "prev_comm");
    wait_for_detail(driver, "__schedule\nschedule\n");

    press(driver, "Copy the Details");
    WAIT_FOR(g_str_equal(driver->toast, "Details copied"));
    g_autofree char *text = dup_clipboard_text();
    g_assert_true(g_str_has_prefix(text, "sched_switch\nOn CPU "));
    ts_assert_has_text(text, "\nprev_comm: pong\n");
}

static void test_buttons(Driver *driver, gconstpointer fixtures)
{
    const TsRange wait = row_of(driver, "waits --comm=janitor", 0).range;
    click_range(driver, "task:janitor", wait);
    wait_for_detail(driver, "janitor waited");
    ts_view_show_all(driver->view, TS_SIDE_A);
    press(driver, "Zoom to It");
    WAIT_FOR(visible_length(driver, TS_SIDE_A) < 3 * ts_range_length(wait));
    press(driver, "Show Events");
    WAIT_FOR(g_str_equal(ts_view_get_page(driver->view), TS_EVENTS_PAGE_NAME));
    driver_settle(driver);
    TsTableGrid *grid = find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL);
    g_assert_cmpint(
        ts_table_target(ts_table_grid_get_table(grid), ts_table_grid_get_selected(grid)).range.begin, ==,
        wait.begin);
}

static void test_closes_and_folds(Driver *driver, gconstpointer fixtures)
{
    const TsRange wait = row_of(driver, "waits --comm=janitor", 0).range;
    click_range(driver, "task:janitor", wait);
    press(driver, "Close the Details");
    WAIT_FOR(!pane_of(driver));
    click_range(driver, "cpu:3", wait);
    wait_for_detail(driver, "indexer ran");

    int width;
    int height;
    gtk_window_get_default_size(GTK_WINDOW(driver->window), &width, &height);
    gtk_window_set_default_size(GTK_WINDOW(driver->window), 800, height);
    WAIT_FOR(!pane_of(driver));
    gtk_window_set_default_size(GTK_WINDOW(driver->window), width, height);
    wait_for_detail(driver, "indexer ran");

    xdotool("key ctrl+i");
    WAIT_FOR(!pane_of(driver));
    click_range(driver, "task:janitor", wait);
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "janitor"));
    g_assert_null(pane_of(driver));
    xdotool("key ctrl+i");
    wait_for_detail(driver, "janitor waited");
}

static void assert_explained(Driver *driver, TsRange wait)
{
    driver_settle(driver);
    const TsTable *table = ts_table_grid_get_table(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL));
    g_autofree char *begin = ts_format_time(wait.begin);
    ts_assert_note(ts_test_result(table), begin);
    g_assert_cmpint(ts_test_sum(ts_test_result(table), "ns"), ==, ts_range_length(wait));
}

static void test_explains_the_clicked_wait(Driver *driver, gconstpointer fixtures)
{
    const TsRange lesser = row_of(driver, "waits --comm=duty10", 9).range;
    ts_view_set_page(driver->view, "explain");
    click_range(driver, "task:duty10", lesser);
    wait_for_detail(driver, "duty10 waited");
    assert_explained(driver, lesser);

    point_at_row(driver, 0, "task:duty10", 60);
    xdotool("click 1");
    wait_for_detail(driver, "Longest waits");
    assert_explained(driver, row_of(driver, "waits --comm=duty10", 0).range);
}

/* B picks the waker, but shows the wait of the task that it woke. */
static void test_explains_the_wait_reached_with_b(Driver *driver, gconstpointer fixtures)
{
    const TsRange wait = row_of(driver, "wakeups --comm=pong", 30).range;
    ts_view_set_page(driver->view, "explain");
    click_range(driver, "task:pong", wait);
    wait_for_detail(driver, "pong waited");
    xdotool("key b");
    WAIT_FOR(g_str_equal(picked_name(driver, TS_SIDE_A), "ping"));
    assert_explained(driver, wait);
    xdotool("key b");
    wait_for_detail(driver, "ping waited");
    assert_explained(driver, ts_view_get_highlight(driver->view, TS_SIDE_A));
}

/* What the overlay paints at a time and a height; 0 for nothing. */
static guint32 overlay_at(Driver *driver, gint64 time, double y)
{
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width, frame.height);
    cairo_t *cr = cairo_create(image);
    ts_paint_overlay(ts_lane_area_painter(driver_area(driver, 0)), cr, &frame, NULL, TS_NO_ROW);
    cairo_destroy(cr);
    return ts_test_pixel(image, (int)ts_frame_x_of(&frame, TS_SIDE_A, time), (int)y);
}

static void test_highlight_is_no_selection(Driver *driver, gconstpointer fixtures)
{
    ts_view_set_page(driver->view, "waits");
    driver_settle(driver);
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 0);
    const TsRange highlight = ts_view_get_highlight(driver->view, TS_SIDE_A);
    const gint64 inside = ts_range_at(highlight, 0.37);
    g_assert_cmpint(ts_range_length(highlight), >, 0);
    g_assert_cmphex(overlay_at(driver, inside, 1), ==, 0);

    /* Its ends are no handles either, so a drag from one starts a selection there. */
    point_at_time(driver, 0, "cpu:1", highlight.begin);
    drag_by(GDK_BUTTON_PRIMARY, 200, 0);
    WAIT_FOR(ts_view_has_selection(driver->view, TS_SIDE_A));
    const TsRange selection = ts_view_get_selection(driver->view, TS_SIDE_A);
    g_assert_cmpint(selection.end, <, highlight.end);

    /* The selection stays in sight beside a highlight, since the tables still answer for it. */
    ts_view_set_highlight(driver->view, TS_SIDE_A, highlight);
    g_assert_cmphex(overlay_at(driver, ts_range_at(selection, 0.5), 1), !=, 0);
}

static void test_event_is_marked_on_its_cpu(Driver *driver, gconstpointer fixtures)
{
    xdotool("key ctrl+f");
    driver_settle(driver);
    click_table_row(find_widget(driver->window, TS_TYPE_TABLE_GRID, NULL), 9000);
    const TsTarget event = ts_view_get_inspected(driver->view)->target;
    const TsFrame frame = ts_lane_area_frame(driver_area(driver, 0));
    const gint64 beside =
        ts_frame_time_at(&frame, TS_SIDE_A, ts_frame_x_of(&frame, TS_SIDE_A, event.range.begin) + 3);
    guint n_marks = 0;
    guint index = TS_NO_ROW;
    for (const TsRow *row; (row = ts_frame_next_row(&frame, &index));) {
        const TsBand body = ts_row_body(row);
        const double y = ts_frame_top_of(&frame, row) + (body.top + body.bottom) / 2;
        if (y < 0 || y >= frame.height || overlay_at(driver, beside, y) == 0)
            continue;
        g_assert_true(row->kind == TS_ROW_CPU && row->owner.cpu == event.cpu);
        n_marks++;
    }
    g_assert_cmpuint(n_marks, ==, 1);
}

int main(int argc, char **argv)
{
    display_init(&argc, &argv);
    driver_add("/details/wait-and-its-links", CHAIN, test_wait_and_its_links);
    driver_add("/details/run-and-sleep", CHAIN, test_run_and_sleep);
    driver_add("/details/slice", CHAIN, test_slice);
    driver_add("/details/interrupt", CHAIN, test_interrupt);
    driver_add("/details/curve", "pelt/tprobes.dat", test_curve);
    driver_add("/details/event-and-its-stack", "waits/stacks.dat", test_event_and_its_stack);
    driver_add("/details/buttons", CHAIN, test_buttons);
    driver_add("/details/closes-and-folds", CHAIN, test_closes_and_folds);
    driver_add("/details/explains-the-clicked-wait", "ab-after.dat", test_explains_the_clicked_wait);
    driver_add("/details/explains-the-wait-reached-with-b", "ab-after.dat",
               test_explains_the_wait_reached_with_b);
    driver_add("/details/highlight-is-no-selection", "ab-after.dat", test_highlight_is_no_selection);
    driver_add("/details/event-is-marked-on-its-cpu", "ab-after.dat", test_event_is_marked_on_its_cpu);
    return g_test_run();
}
