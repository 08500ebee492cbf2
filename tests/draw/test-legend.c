/* The legend holds what is drawn, in the colours drawn. */
#include "draw/legend.h"
#include "support/pixels.h"
#include "view/outline.h"

static GArray *collect(TsView *view, guint most)
{
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    const TsFrame frame = ts_test_frame(view);
    return ts_legend_collect(painter, &frame, 1, 1, most);
}

static void assert_legend(TsView *view, guint most, const char *expected)
{
    g_autoptr(GArray) groups = collect(view, most);
    g_autoptr(GString) text = g_string_new("");
    TS_FOR_EACH (const TsLegendGroup, group, groups) {
        g_string_append_printf(text, "%s:", group->title);
        TS_FOR_EACH (const TsLegendEntry, entry, group->entries)
            g_string_append_printf(text, " %s;", entry->name);
        g_string_append_c(text, '\n');
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void show_ms(TsView *view, gint64 begin, gint64 end)
{
    ts_view_set_range(view, TS_SIDE_A,
                      (TsRange){TS_TEST_START + begin * TS_TEST_MS, TS_TEST_START + end * TS_TEST_MS});
}

static void test_follows_the_range_and_the_rows(void)
{
    g_autofree char *text = ts_test_known_trace();
    g_autoptr(TsView) view = ts_test_view(ts_test_load_text(text), "cpus,task:steady");
    show_ms(view, 110, 190);
    assert_legend(view, 12, "Tasks: flicker;\nStates: Woken, waiting;\n");
    show_ms(view, 520, 580);
    assert_legend(view, 12, "Tasks: steady;\nStates: Unknown;\n");
    ts_view_set_hidden(view, "cpu:2", TRUE);
    assert_legend(view, 12, "Tasks: steady;\n");
    ts_view_add_marker(view, TS_SIDE_A, TS_TEST_START, NULL);
    assert_legend(view, 12, "Tasks: steady;\n");
    ts_view_add_marker(view, TS_SIDE_A, TS_TEST_START + (gint64)550 * TS_TEST_MS, NULL);
    assert_legend(view, 12, "Tasks: steady;\nMarks: Marker;\n");
    ts_view_set_highlight(view, TS_SIDE_A, (TsRange){TS_TEST_START, TS_TEST_START + (gint64)530 * TS_TEST_MS});
    assert_legend(view, 12, "Tasks: steady;\nMarks: Highlighted time; Marker;\n");
}

static void test_the_picked_task_is_named_first(void)
{
    g_autofree char *text = ts_test_known_trace();
    TsTrace *trace = ts_test_load_text(text);
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    ts_view_pick(view, TS_SIDE_A, ts_trace_busiest_named(trace, "flicker"));
    g_assert_true(ts_view_load(view, NULL));
    g_autoptr(GArray) groups = collect(view, 1);
    const GArray *tasks = g_array_index(groups, TsLegendGroup, 0).entries;
    g_assert_cmpuint(tasks->len, ==, 2);
    g_assert_cmpstr(g_array_index(tasks, TsLegendEntry, 0).name, ==, "flicker");
    g_assert_cmpstr(g_array_index(tasks, TsLegendEntry, 1).name, ==, "and 2 more");
}

static GHashTable *list_painted_colours(TsView *view)
{
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width, frame.height);
    cairo_t *cr = cairo_create(image);
    ts_paint_rows(painter, cr, &frame);
    cairo_destroy(cr);
    GHashTable *colours = g_hash_table_new(NULL, NULL);
    for (int y = 0; y < frame.height; y++)
        for (int x = frame.label_width; x < frame.width; x++)
            g_hash_table_add(colours, GUINT_TO_POINTER(ts_test_pixel(image, x, y)));
    return colours;
}

/* With a task picked, so that the others are dimmed. */
static void test_colours_are_those_painted(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    const TsRange extent = ts_trace_extent(trace);
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    ts_view_pick(view, TS_SIDE_A, ts_trace_busiest_named(trace, "duty10"));
    g_assert_true(ts_view_load(view, NULL));
    for (int round = 1; round < 9; round++) {
        const gint64 begin = ts_range_at(extent, round / 10.0);
        ts_view_set_range(view, TS_SIDE_A, (TsRange){begin, begin + ((gint64)TS_TEST_MS << round)});
        g_autoptr(GHashTable) painted = list_painted_colours(view);
        g_autoptr(GArray) groups = collect(view, 4);
        const TsLegendGroup *tasks = &g_array_index(groups, TsLegendGroup, 0);
        g_assert_cmpstr(tasks->title, ==, "Tasks");
        TS_FOR_EACH (const TsLegendEntry, entry, tasks->entries)
            for (guint i = 0; i < entry->swatch.n_colours; i++)
                g_assert_true(g_hash_table_contains(painted, GUINT_TO_POINTER(entry->swatch.colours[i])));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/legend/range-and-rows", test_follows_the_range_and_the_rows);
    g_test_add_func("/legend/picked-first", test_the_picked_task_is_named_first);
    g_test_add_func("/legend/colours", test_colours_are_those_painted);
    return g_test_run();
}
