/* The view's state, its rows, two traces, and saved views. */
#include "base/error.h"
#include "support/pixels.h"
#include "view/saved-view.h"
#include "view/view-options.h"

static TsView *new_pair(void)
{
    TsView *view = ts_test_view(ts_test_load_fixture("ab-before.dat"), NULL);
    ts_view_set_trace(view, TS_SIDE_B, ts_test_load_fixture("ab-after.dat"));
    ts_view_load(view, NULL);
    return view;
}

static gint64 start_of(TsView *view, TsSide side)
{
    return ts_trace_schedule(ts_view_get_trace(view, side))->begin;
}

static const char *picked_name(TsView *view, TsSide side)
{
    const TsTask *task = ts_view_get_picked_task(view, side);
    return task ? task->name : NULL;
}

/* The keys of the CPU and task rows, those of B with a prime. The list of all tasks is left out. */
static void assert_owners(TsView *view, const char *expected)
{
    g_autoptr(GString) keys = g_string_new("");
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, 0, i)); i++)
        if (row->kind == TS_ROW_CPU || (row->kind == TS_ROW_TASK && row->depth == 0))
            g_string_append_printf(keys, "%s%s%s", keys->len ? " " : "", row->key,
                                   row->side == TS_SIDE_B ? "'" : "");
    g_assert_cmpstr(keys->str, ==, expected);
}

static void test_range(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_fixture("ab-after.dat"), NULL);
    const TsRange bounds = ts_view_get_bounds(view, TS_SIDE_A);
    const gint64 anchor = ts_range_at(bounds, 0.25);
    ts_view_zoom(view, TS_SIDE_A, 10, anchor);
    const TsRange zoomed = ts_view_get_range(view, TS_SIDE_A);
    g_assert_cmpfloat_with_epsilon(ts_range_share_of(zoomed, anchor), 0.25, 1e-6);
    g_assert_cmpint(ABS(ts_range_length(zoomed) - ts_range_length(bounds) / 10), <=, 2);
    ts_view_pan(view, TS_SIDE_A, 1e30);
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_A).end, ==, bounds.end);
    g_assert_cmpint(ts_range_length(ts_view_get_range(view, TS_SIDE_A)), ==, ts_range_length(zoomed));
    ts_view_zoom(view, TS_SIDE_A, 1e30, bounds.end);
    g_assert_cmpint(ts_range_length(ts_view_get_range(view, TS_SIDE_A)), >, 0);
    ts_view_set_range(view, TS_SIDE_A, (TsRange){G_MININT64, G_MAXINT64});
    g_assert_cmpint(ts_range_length(ts_view_get_range(view, TS_SIDE_A)), ==, ts_range_length(bounds));
}

static void test_rows(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    ts_view_pick(view, TS_SIDE_A, ts_test_task(trace, "duty10")->index);
    assert_owners(view, "cpu:0 cpu:1 cpu:2 cpu:3 task:duty10");
    ts_view_set_pinned(view, "cpu:2", TRUE);
    ts_view_set_hidden(view, "cpu:1", TRUE);
    g_assert_true(ts_view_move_row(view, 0, ts_view_find_row(view, 0, TS_SIDE_A, "cpu:3"),
                                   ts_view_find_row(view, 0, TS_SIDE_A, "cpu:0")));
    assert_owners(view, "cpu:2 cpu:3 cpu:0 task:duty10");
    g_assert_false(ts_view_move_row(view, 0, 0, ts_view_find_row(view, 0, TS_SIDE_A, "cpu:0")));
    ts_view_show_hidden(view);
    assert_owners(view, "cpu:2 cpu:3 cpu:0 cpu:1 task:duty10");
    ts_view_reset_rows(view);
    ts_view_search_rows(view, "DUTY");
    g_assert_cmpuint(ts_view_count_rows(view, 0), ==, 3);
    g_assert_cmpstr(ts_view_get_row(view, 0, 1)->key, ==, "task:duty50");
    g_assert_cmpstr(ts_view_get_row(view, 0, 2)->key, ==, "task:duty10");
}

static void test_picked_row_stays_on_screen(void)
{
    TsTrace *trace = ts_test_load_fixture("ab-after.dat");
    g_autoptr(TsView) view = ts_test_view(trace, NULL);
    ts_view_set_expanded(view, "tasks", TRUE);
    const int y = ts_test_view_row(view, "task:fifo-hog")->y;
    ts_view_request_rows(view, 0, 0, y + 20);
    ts_view_pick(view, TS_SIDE_A, ts_test_task(trace, "fifo-hog")->index);
    g_assert_cmpint(ts_test_view_row(view, "task:fifo-hog")->y, ==, y);
    ts_view_pick(view, TS_SIDE_A, ts_test_task(trace, "ping")->index);
    assert_owners(view, "cpu:0 cpu:1 cpu:2 cpu:3 task:ping");
}

static void test_every_task_has_a_row(void)
{
    TsTrace *trace = ts_test_load_fixture("lttng-analyses");
    g_autoptr(TsView) view = ts_test_view(trace, "tasks");
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, 0, i)); i++) {
        g_assert_cmpuint(ts_view_row_at(view, 0, row->y + row->height - 0.5), ==, i);
        if (row->kind == TS_ROW_TASK)
            g_assert_true(g_hash_table_add(keys, (gpointer)row->key));
    }
    g_assert_cmpuint(g_hash_table_size(keys), ==, ts_trace_schedule(trace)->n_tasks);
}

static void test_choice(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_fixture("ab-after.dat"), "cpu:1,3,task:duty*");
    assert_owners(view, "cpu:1 cpu:3 task:duty50 task:duty10");
    g_assert_cmpuint(ts_view_find_row(view, 0, TS_SIDE_A, "wasted"), ==, TS_NO_ROW);
    g_autoptr(GError) error = NULL;
    g_assert_false(ts_view_choose_rows(view, "cpus,no-such-lane", &error));
    g_assert_error(error, TS_ERROR, TS_ERROR_USAGE);
    g_assert_nonnull(strstr(error->message, "wasted"));
    assert_owners(view, "cpu:1 cpu:3 task:duty50 task:duty10");
}

#define KWORKER_SWITCH(time, prev, next)                                                                \
    "kworker/" prev ":1-1" prev " [000] d..2. " time ": sched_switch: prev_comm=kworker/" prev          \
    ":1 prev_pid=1" prev " prev_prio=120 prev_state=S ==> next_comm=kworker/" next ":1 next_pid=1" next \
    " next_prio=120\n"

static void test_choice_by_glob(void)
{
    TsTrace *trace = ts_test_load_text(KWORKER_SWITCH("1.000000", "0", "1") KWORKER_SWITCH(
        "1.300000", "1", "2") KWORKER_SWITCH("1.500000", "2", "0") KWORKER_SWITCH("1.600000", "0", "3"));
    g_autoptr(TsView) view = ts_test_view(trace, "task:kworker/[01]*");
    assert_owners(view, "task:kworker/1:1 task:kworker/0:1");
    g_assert_true(ts_view_choose_rows(view, "task:kworker/[0,2]*,cpu:0", NULL));
    assert_owners(view, "cpu:0 task:kworker/2:1 task:kworker/0:1");
}

static void assert_emphasis(TsView *view, gint64 begin, gint64 end)
{
    TsRange emphasis;
    g_assert_true(ts_view_get_emphasis(view, TS_SIDE_A, &emphasis));
    g_assert_cmpint(emphasis.begin, ==, begin);
    g_assert_cmpint(emphasis.end, ==, end);
}

static void test_highlight_spares_the_selection(void)
{
    g_autoptr(TsView) view = new_pair();
    const gint64 start = start_of(view, TS_SIDE_A);
    ts_view_set_cursor(view, TS_SIDE_A, start + 900);
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){start + 900, start + 100});
    ts_view_set_highlight(view, TS_SIDE_A, (TsRange){start + 200, start + 300});
    assert_emphasis(view, start + 200, start + 300);
    g_assert_cmpint(ts_view_get_cursor(view, TS_SIDE_A), ==, start + 900);
    g_autoptr(TsQuery) query = ts_view_new_query(view, TS_SIDE_B);
    g_assert_cmpint(query->range.begin, ==, start_of(view, TS_SIDE_B) + 100);
    g_assert_cmpint(ts_range_length(query->range), ==, 800);

    ts_view_set_cursor(view, TS_SIDE_A, start + 50);
    assert_emphasis(view, start + 50, start + 50);
    g_assert_false(ts_view_has_selection(view, TS_SIDE_B));
}

static void answer_a_selection(TsView *view, TsViewChanges changes, gpointer origin, GString *log)
{
    g_string_append(log, changes & TS_CHANGED_SELECTION ? "(selection" : "(other");
    g_string_append(log, origin == log ? ", own" : "");
    if (changes & TS_CHANGED_SELECTION)
        ts_view_set_filter(view, "sched_switch");
    g_string_append(log, ")");
}

static void test_changes_never_nest(void)
{
    g_autoptr(TsView) view = new_pair();
    g_autoptr(GString) log = g_string_new("");
    g_signal_connect(view, "changed", G_CALLBACK(answer_a_selection), log);
    ts_view_begin_change(view);
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){1, 2});
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){1, 3});
    ts_view_end_change(view, log);
    g_assert_cmpstr(log->str, ==, "(selection, own)(other)");
}

static void test_priority_axis_ends_at_priorities(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_fixture("realtime/lttng-boost"), "task:keeper,priority");
    const TsRow *row = ts_test_view_row(view, "task:keeper/priority");
    g_autofree char *bottom = ts_format_unit(row->axis_min, row->lane->unit);
    g_autofree char *top = ts_format_unit(row->axis_max, row->lane->unit);
    g_assert_cmpstr(bottom, ==, "real-time 90");
    g_assert_cmpstr(top, ==, "nice 0");
}

static void test_loading_in_a_worker(void)
{
    g_autoptr(TsView) view = ts_view_new();
    ts_view_set_trace(view, TS_SIDE_A, ts_test_load_fixture("ab-after.dat"));
    g_assert_cmpuint(ts_view_count_rows(view, 0), ==, 0);
    for (ts_view_request_rows(view, 0, 0, 2000); ts_view_is_loading(view);
         ts_view_request_rows(view, 0, 0, 2000))
        g_main_context_iteration(NULL, TRUE);
    assert_owners(view, "cpu:0 cpu:1 cpu:2 cpu:3");
    g_assert_true(ts_lane_is_loaded(ts_test_view_row(view, "wasted")->lane));
}

static void test_link(void)
{
    g_autoptr(TsView) view = new_pair();
    const gint64 a = start_of(view, TS_SIDE_A);
    const gint64 b = start_of(view, TS_SIDE_B);
    ts_view_set_range(view, TS_SIDE_B, (TsRange){b + 1000, b + 9000});
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_A).begin, ==, a + 1000);
    ts_view_pick(view, TS_SIDE_A, ts_test_task(ts_view_get_trace(view, TS_SIDE_A), "duty10")->index);
    g_assert_cmpstr(picked_name(view, TS_SIDE_B), ==, "duty10");
    ts_view_pick(view, TS_SIDE_B, ts_test_task(ts_view_get_trace(view, TS_SIDE_B), "fifo-hog")->index);
    g_assert_null(picked_name(view, TS_SIDE_A));
    ts_view_swap(view);
    g_assert_cmpstr(picked_name(view, TS_SIDE_A), ==, "fifo-hog");
    g_assert_cmpint(ts_view_get_offset(view), ==, a - b);
    ts_view_set_linked(view, FALSE);
    ts_view_pan(view, TS_SIDE_A, 1);
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_B).begin, ==, a + 1000);
    ts_view_set_trace(view, TS_SIDE_A, NULL);
    g_assert_cmpuint(ts_view_count_sides(view), ==, 1);
    g_assert_cmpint(start_of(view, TS_SIDE_A), ==, a);
}

static void test_interleave(void)
{
    g_autoptr(TsView) view = new_pair();
    ts_view_set_arrangement(view, TS_ARRANGE_INTERLEAVED);
    g_assert_true(ts_view_choose_rows(view, "cpu:0-1,task:fifo-hog,task:duty10", NULL));
    g_assert_cmpuint(ts_view_count_panes(view), ==, 1);
    assert_owners(view, "cpu:0 cpu:0' cpu:1 cpu:1' task:fifo-hog' task:duty10 task:duty10'");
}

static gint64 first_run(TsView *view, TsSide side)
{
    const TsSpans *states = &ts_test_task(ts_view_get_trace(view, side), "duty10")->states;
    guint span = 0;
    while (!ts_span_is_running(states->values[span]))
        span++;
    return states->times[span];
}

static void test_align(void)
{
    g_autoptr(TsView) view = new_pair();
    g_autoptr(GError) error = NULL;
    gint64 offset;
    g_assert_true(ts_view_find_alignment(view, TS_ALIGN_FIRST_RUN, "duty10", &offset, NULL));
    g_assert_cmpint(offset, ==, first_run(view, TS_SIDE_B) - first_run(view, TS_SIDE_A));
    ts_view_add_marker(view, TS_SIDE_A, 500, "go");
    ts_view_add_marker(view, TS_SIDE_B, 100, "not this");
    ts_view_add_marker(view, TS_SIDE_B, 900, "go");
    g_assert_true(ts_view_find_alignment(view, TS_ALIGN_MARKER, "go", &offset, NULL));
    g_assert_cmpint(offset, ==, 400);
    g_assert_false(ts_view_find_alignment(view, TS_ALIGN_FIRST_RUN, "fifo-hog", &offset, &error));
    g_assert_nonnull(strstr(error->message, "ab-before"));

    ts_view_set_trace(view, TS_SIDE_A,
                      ts_test_load_text("a-1 [000] ..... 1.000000: tracing_mark_write: wait\n"
                                        "a-1 [000] ..... 1.250000: tracing_mark_write: go now\n"));
    ts_view_set_trace(view, TS_SIDE_B,
                      ts_test_load_text("a-1 [000] ..... 7.000000: tracing_mark_write: go now\n"));
    g_assert_true(ts_view_find_alignment(view, TS_ALIGN_EVENT, "go", &offset, NULL));
    g_assert_cmpint(offset, ==, 5750 * (gint64)TS_TEST_MS);
}

static void apply(const char *path, TsView *view)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, &error);
    g_assert_no_error(error);
    for (TsSide side = ts_view_count_sides(view) ? TS_N_SIDES : 0; side < TS_N_SIDES; side++)
        ts_view_set_trace(view, side, ts_test_load(ts_saved_view_trace_path(saved, side)));
    ts_saved_view_apply(saved, view, &error);
    g_assert_no_error(error);
    ts_view_load(view, NULL);
}

static void assert_is_fixture(TsView *view)
{
    const gint64 start = start_of(view, TS_SIDE_A);
    const TsMarker *marker = &g_array_index(ts_view_get_markers(view, TS_SIDE_A), TsMarker, 0);
    assert_owners(view,
                  "task:duty50 task:duty50' cpu:2 cpu:2' cpu:0 cpu:0' cpu:1 cpu:1' task:duty10 task:duty10'");
    g_assert_cmpint(ts_test_view_row(view, "cpu:1")->height, ==, 60);
    g_assert_cmpuint(ts_view_find_row(view, 0, TS_SIDE_A, "wasted"), ==, TS_NO_ROW);
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_A).begin, ==, start + 1600000000);
    g_assert_cmpint(ts_view_get_range(view, TS_SIDE_B).begin, ==, start_of(view, TS_SIDE_B) + 1605000000);
    g_assert_cmpint(ts_view_get_selection(view, TS_SIDE_A).end, ==, start + 1720000000);
    g_assert_cmpint(marker->time, ==, start + 1700000000);
    g_assert_cmpstr(marker->note, ==, "late; again");
    g_assert_cmpstr(ts_view_get_filter(view), ==, "sched_switch: next_comm ~ \"duty*\"");
    g_assert_true(ts_view_get_overlaid(view));
}

static void test_saved_round_trip(void)
{
    const char *fixture = ts_test_fixture("views/version-1.timeslice");
    g_autofree char *path = g_build_filename(ts_test_folder(), "again", NULL);
    g_autoptr(TsView) view = ts_view_new();
    g_autoptr(TsView) again = ts_view_new();
    apply(fixture, view);
    assert_is_fixture(view);
    g_assert_true(ts_view_save(view, path, NULL));
    g_assert_true(ts_saved_view_sniff(path));
    g_assert_false(ts_saved_view_sniff(ts_trace_path(ts_view_get_trace(view, TS_SIDE_A))));
    apply(path, again);
    assert_is_fixture(again);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_null(strstr(text, "Path=/"));
}

static void test_saved_highlight_and_options(void)
{
    g_autofree char *path = g_build_filename(ts_test_folder(), "view", NULL);
    g_autoptr(TsView) view = new_pair();
    g_autoptr(TsView) again = ts_view_new();
    const gint64 start = start_of(view, TS_SIDE_A);
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){start + 100, start + 900});
    ts_view_set_highlight(view, TS_SIDE_A, (TsRange){start + 200, start + 300});
    g_assert_true(ts_view_set_option(view, "half-life", "16ms", NULL));
    g_assert_true(ts_view_save(view, path, NULL));
    apply(path, again);
    assert_emphasis(again, start + 200, start + 300);
    g_assert_cmpint(ts_view_get_selection(again, TS_SIDE_A).end, ==, start + 900);
    g_assert_cmpstr(ts_view_get_option(again, "half-life"), ==, "16ms");
}

static void test_saved_on_another_trace(void)
{
    const char *fixture = ts_test_fixture("views/version-1.timeslice");
    g_autoptr(TsView) view = ts_test_view(ts_test_load_fixture("basic.dat"), NULL);
    apply(fixture, view);
    assert_owners(view, "task:duty50 cpu:2 cpu:0 cpu:1 task:duty10");
}

static void test_saved_with_bom_and_crlf(void)
{
    const char *path = ts_test_file(
        "view", "\xef\xbb\xbf[Timeslice View]\r\nVersion=1\r\n[Trace A]\r\nPath=/a b%25.dat\r\nRange=1;2;\r\n",
        -1);
    g_assert_true(ts_saved_view_sniff(path));
    g_autoptr(TsSavedView) saved = ts_saved_view_read(path, NULL);
    g_assert_cmpstr(ts_saved_view_trace_path(saved, TS_SIDE_A), ==, "/a b%.dat");
    g_assert_null(ts_saved_view_trace_path(saved, TS_SIDE_B));
}

static void test_saved_with_trailing_spaces(void)
{
    const char *fixture = ts_test_fixture("views/version-1.timeslice");
    g_autofree char *folder = g_path_get_dirname(fixture);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(fixture, &text, NULL, NULL));
    g_autofree char *paths = g_strconcat("Path=", folder, "/", NULL);
    g_autoptr(GString) padded = g_string_new(text);
    g_string_replace(padded, "Path=", paths, 0);
    g_string_replace(padded, "\n", " \t \r\n", 0);
    g_autoptr(TsView) view = ts_view_new();
    apply(ts_test_file("view", padded->str, -1), view);
    assert_is_fixture(view);
}

static void test_saved_refusals(void)
{
    static const char *const cases[][2] = {
        {"", "not a saved view"},
        {"[Other]\nVersion=1\n", "not a saved view"},
        {"[Timeslice View]\nVersion=2\n", "version 2"},
        {"[Timeslice View]\nVersion=1\n", "names no trace"},
        {"[Timeslice View]\nVersion=1\n[Trace A]\nPath=a\nRange=9;1;\n", "[Trace A]"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(ts_saved_view_read(ts_test_file("bad.timeslice", cases[i][0], -1), &error));
        g_assert_nonnull(strstr(error->message, "bad.timeslice"));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/view/range", test_range);
    g_test_add_func("/view/rows", test_rows);
    g_test_add_func("/view/every-task-has-a-row", test_every_task_has_a_row);
    g_test_add_func("/view/picked-row-stays-on-screen", test_picked_row_stays_on_screen);
    g_test_add_func("/view/choice", test_choice);
    g_test_add_func("/view/choice-by-glob", test_choice_by_glob);
    g_test_add_func("/view/highlight-spares-the-selection", test_highlight_spares_the_selection);
    g_test_add_func("/view/changes-never-nest", test_changes_never_nest);
    g_test_add_func("/view/priority-axis", test_priority_axis_ends_at_priorities);
    g_test_add_func("/view/loading-in-a-worker", test_loading_in_a_worker);
    g_test_add_func("/view/link", test_link);
    g_test_add_func("/view/interleave", test_interleave);
    g_test_add_func("/view/align", test_align);
    g_test_add_func("/saved/round-trip", test_saved_round_trip);
    g_test_add_func("/saved/highlight-and-options", test_saved_highlight_and_options);
    g_test_add_func("/saved/on-another-trace", test_saved_on_another_trace);
    g_test_add_func("/saved/bom-and-crlf", test_saved_with_bom_and_crlf);
    g_test_add_func("/saved/trailing-spaces", test_saved_with_trailing_spaces);
    g_test_add_func("/saved/refusals", test_saved_refusals);
    return g_test_run();
}
