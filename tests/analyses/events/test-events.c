#include "analyses/events/filter-completion.h"
#include "query/lane.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/reports.h"

// clang-format off
static const char text[] =
    TS_SWITCH(0, 1.000000, idle, 0, R, kworker, 42)
    TS_SWITCH(1, 1.000010, kworker2, 7, S, app, 42000)
    TS_WAKE(sched_waking, 1.000020, Sleeper, 9, 1)
    TS_LINE(app, 42000, 1, 1.000030, "probe: ptr=0xffff888000000001 level=-3 mask=6")
    TS_SWITCH(0, 1.000040, kworker, 42, D, idle, 0);
// clang-format on

/* `expected` lists the matching events by their index. */
static void assert_matches(TsTrace *trace, const char *expression, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TsFilter) filter = ts_filter_new(trace, expression, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(TsMatches) matches = ts_filter_run(filter, NULL, NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    for (guint i = 0; i < matches->len; i++)
        g_string_append_printf(found, "%u", g_array_index(matches, guint32, i));
    g_test_message("%s", expression);
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_filters(void)
{
    static const char *const cases[][2] = {
        {"", "01234"},
        {"sched_switch", "014"},
        {"sched_w*, probe", "23"},
        {"sched_switch: next_pid == 42", "0"},
        {"sched_switch:next_pid>=42&&prev_comm~\"kworker*\"", "1"},
        {"next_pid == 0 || pid == 9", "24"},
        {"next_pid == 0 || next_pid == 42 && CPU == 1", "4"},
        {"sched_switch: !(next_pid == 0 || next_pid == 42)", "1"},
        {"prev_comm =~ '[0-9]$'", "1"},
        {"prev_comm !~ '^k'", "0"},
        {"prev_state == D; probe: mask & 4", "34"},
        {"ptr == 0xffff888000000001", "3"},
        {"ptr == 0xffff888000000002", ""},
        {"level < 0 && level > -3.5", "3"},
        {"COMM == app", "3"},
        {"common_pid == 42", "4"},
        {"sched_switch && next_pid == 42", "0"},
        {"next_pid >= 42 && sched_switch", "01"},
        {"comm == kworker && sched_switch", "4"},
        {"sched_switch && next_pid == 0 || probe", "34"},
        {"(sched_w*, probe) && CPU >= 0", "23"},
        {"!sched_switch", "23"},
        {"sleeper", "2"},
        {"\"app\"", "13"},
    };
    TsTrace *trace = ts_test_load_text(text);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_matches(trace, cases[i][0], cases[i][1]);
}

static void test_errors_point_at_the_spot(void)
{
    static const char *const cases[][2] = {
        {"sched_swich: next_pid == 1", "sched_swich"},
        {"sched_switch: pid == 1", "pid"},
        {"next_pid == 1 && (CPU == 0", "("},
        {"next_pid == x", "next_pid == x"},
        {"next_comm == \"a", "\"a"},
        {"next_comm =~ '('", "'('"},
        {"next_pid == 1 2", "2"},
        {"next_pid ==", ""},
        {"sched_swich && next_pid == 1", "sched_swich"},
        {"sched_switch && pid == 1", "pid"},
        {"sched_switch && probe", "sched_switch && probe"},
        {"sched_switch && next_pid", ""},
    };
    TsTrace *trace = ts_test_load_text(text);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        TsFilterSpot spot;
        g_assert_null(ts_filter_new(trace, cases[i][0], &spot, &error));
        g_assert_error(error, TS_ERROR, TS_ERROR_USAGE);
        g_autofree char *marked = g_strndup(cases[i][0] + spot.offset, spot.length);
        g_assert_cmpstr(marked, ==, cases[i][1]);
    }
    g_autofree char *deep = g_strnfill(100000, '!');
    g_assert_null(ts_filter_new(trace, deep, NULL, NULL));
}

static void test_errors_show_the_right_form(void)
{
    static const char *const cases[][2] = {
        {"sched_switch next_pid == 7", "sched_switch && next_pid == 42"},
        {"next_pid == 7 and CPU == 1", "sched_switch && next_pid == 42"},
        {"sched_switch.next_pid == 7", "sched_switch && next_pid == 7"},
        {"sched_switch && next_tid == 7", "next_comm, next_pid"},
    };
    TsTrace *trace = ts_test_load_text(text);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(ts_filter_new(trace, cases[i][0], NULL, &error));
        ts_assert_has_text(error->message, cases[i][1]);
    }
}

static void test_completion(void)
{
    /* What is typed, with ^ for the cursor; the word that is replaced; and what is offered. */
    static const char *const cases[][3] = {
        {"sched_s^", "sched_s", "sched_switch"},
        {"waki^", "waki", "sched_waking"},
        {"sched_switch^", "sched_switch", ""},
        {"^", "", ""},
        {"sched_switch && next_p^", "next_p", "next_pid next_prio"},
        {"probe: ^", "", "ptr level mask CPU PID COMM"},
        {"probe; sched_waking && ma^", "ma", ""},
        {"probe && le^vl < 0", "levl", "level"},
        {"next_comm == \"kw^", "\"kw", "\"kworker\" \"kworker2\""},
        {"next_pid == slee^", "slee", "9"},
        {"next_prio == 1^", "1", ""},
        {"Slee^", "Slee", "\"Sleeper\""},
    };
    TsTrace *trace = ts_test_load_text(text);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) halves = g_strsplit(cases[i][0], "^", 2);
        g_autofree char *typed = g_strjoinv("", halves);
        TsFilterSpot word;
        g_autoptr(GArray) completions = ts_filter_complete(trace, typed, strlen(halves[0]), &word);
        g_autoptr(GString) offered = g_string_new(NULL);
        TS_FOR_EACH (const TsCompletion, completion, completions)
            g_string_append_printf(offered, "%s%s", offered->len ? " " : "", completion->text);
        g_autofree char *replaced = g_strndup(typed + word.offset, word.length);
        g_assert_cmpstr(replaced, ==, cases[i][1]);
        g_assert_cmpstr(offered->str, ==, cases[i][2]);
    }
}

/* The events have ranks of their own, which must give the order that their cells give. */
static void test_sorting(gconstpointer fixture)
{
    g_autoptr(TsTable) events = ts_events_table(ts_test_load_fixture(fixture), NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint column = 0; !(ts_table_column(events, column)->flags & TS_COLUMN_SLOW); column++) {
        g_autoptr(TsTable) cells = ts_table_new(NULL, ts_table_column(events, column), 1);
        for (guint row = 0; row < ts_table_n_rows(events); row++) {
            const TsCell cell = ts_table_cell(events, row, column, scratch);
            const TsTarget target = ts_table_target(events, row);
            ts_table_add_row(cells, &cell, &target);
        }
        for (gboolean descending = FALSE; descending <= TRUE; descending++) {
            g_autoptr(TsTable) sorted = ts_table_sorted(events, column, descending);
            g_autoptr(TsTable) expected = ts_table_sorted(cells, 0, descending);
            for (guint row = 0; row < ts_table_n_rows(events); row++)
                g_assert_cmpuint(ts_table_target(sorted, row).event, ==, ts_table_target(expected, row).event);
        }
    }
}

static void test_command(void)
{
    const char *path = ts_test_fixture("ab-after.dat");
    JsonArray *rows =
        json_object_get_array_member(ts_test_json(ts_test_run("events", path, "--json", "--filter",
                                                              "sched/sched_switch && next_pid == 393", NULL)),
                                     "rows");
    JsonObject *first = json_array_get_object_element(rows, 0);
    g_assert_cmpuint(json_array_get_length(rows), ==, 92);
    ts_assert_has_text(ts_test_string(first, "text"), "==> next_comm=");
    g_assert_cmpint(ts_test_int(json_object_get_object_member(first, "fields"), "next_pid"), ==, 393);

    const TsTestRun *bad = ts_test_run("events", path, "--filter", "nxt == 1", NULL);
    g_assert_cmpint(bad->status, ==, 2);
    g_assert_true(g_str_has_suffix(bad->err, "timeslice:   nxt == 1\ntimeslice:   ^^^\n"));
}

/* LTTng's events carry no pid, so the model must tell who logged them. */
static void test_logger_from_the_model(void)
{
    TsTrace *trace = ts_test_load_fixture("lttng-analyses");
    g_autoptr(TsTable) table = ts_events_table(trace, NULL);
    const TsStore *store = ts_trace_store(trace);
    JsonObject *rows = ts_test_result(table);
    guint n_switches = 0;
    for (guint index = 0; index < store->n_events; index++) {
        const TsEvent event = ts_store_event(store, index);
        JsonObject *row = ts_test_row_at(rows, index);
        if (g_str_equal(event.klass->name, "sched_switch") && !ts_test_is_null(row, "tid")) {
            g_assert_cmpint(ts_test_int(row, "tid"), ==,
                            ts_event_int(&event, ts_class_find_field(event.klass, "prev_tid"), -1));
            n_switches++;
        }
    }
    g_assert_cmpuint(n_switches, >, 1000);
}

static void test_plot(void)
{
    TsTrace *trace = ts_test_load_text(text);
    g_autoptr(TsOptions) options = ts_options_new();
    g_auto(GStrv) fields = ts_events_plottable_fields(trace, 0);
    g_assert_true(g_strv_contains((const char *const *)fields, "sched_switch.next_pid"));
    ts_options_set(options, TS_PLOT_OPTION, "sched_switch.next_pid");
    g_autoptr(GPtrArray) lanes = ts_lanes_list(trace, TS_TRACE_SUBJECT, options, NULL);
    TsLane *lane = lanes->pdata[lanes->len - 1];
    g_assert_true(ts_lane_load(lane, NULL));
    const TsCounter *counter = g_array_index(lane->curves, TsCurve, 0).counter;
    g_assert_cmpuint(counter->n, ==, 3);
    g_assert_cmpfloat(counter->values[1], ==, 42000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/events/filters", test_filters);
    g_test_add_func("/events/errors-point-at-the-spot", test_errors_point_at_the_spot);
    g_test_add_func("/events/errors-show-the-right-form", test_errors_show_the_right_form);
    g_test_add_func("/events/completion", test_completion);
    g_test_add_data_func("/events/sorting/ftrace", "ab-after.dat", test_sorting);
    g_test_add_data_func("/events/sorting/lttng", "lttng-analyses", test_sorting);
    g_test_add_func("/events/command", test_command);
    g_test_add_func("/events/logger-from-the-model", test_logger_from_the_model);
    g_test_add_func("/events/plot", test_plot);
    return g_test_run();
}
