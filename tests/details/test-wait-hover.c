/* Throttling in a task's lane, and what the hover says of a wait beside what the reports say. */
#include "base/units.h"
#include "draw/picture.h"
#include "draw/plot.h"
#include "plugins/host/host.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "support/reports.h"

#define X(ms) (TS_LABEL_WIDTH + (ms))
#define SEED 14
#define N_SAMPLES 40

/* In one second, "api" is preempted from 100 to 200 ms, and throttled from 300 to 800 ms. */
static TsTrace *load_throttled(void)
{
    // clang-format off
    return ts_test_load_text(
        TS_SWITCH(0, 1.000000, idle, 0, R, api, 1)
        TS_SWITCH(0, 1.100000, api, 1, R, hog, 2)
        TS_SWITCH(0, 1.200000, hog, 2, S, api, 1)
        TS_SWITCH(0, 1.300000, api, 1, R, idle, 0)
        TS_LINE(idle, 0, 0, 1.799990, "hrtimer_expire_entry: hrtimer=00000000aa function=sched_cfs_period_timer now=1799990000")
        TS_LINE(idle, 0, 0, 1.799999, "hrtimer_expire_exit: hrtimer=00000000aa")
        TS_SWITCH(0, 1.800000, idle, 0, R, api, 1)
        TS_SWITCH(0, 2.000000, api, 1, S, idle, 0));
    // clang-format on
}

static char *describe(TsView *view, const TsRow *row, double x)
{
    return ts_test_describe_at(view, x, row->y + row->height / 2.0);
}

static void test_throttled_hover(void)
{
    TsTrace *trace = load_throttled();
    g_autoptr(TsView) view = ts_test_view(trace, "task:api");
    g_autofree char *preempted = describe(view, ts_test_view_row(view, "task:api"), X(150));
    g_autofree char *throttled = describe(view, ts_test_view_row(view, "task:api"), X(500));
    ts_assert_has_text(preempted, "api waited 100 ms for CPU 0 after a preemption\n100 ms: hog was running");
    g_assert_null(strstr(preempted, "hrottled"));
    ts_assert_has_text(throttled, "api was throttled for 500 ms\n");
    ts_assert_has_text(throttled, "nferred");
}

static void test_throttled_lane(gconstpointer is_dark)
{
    const TsTheme *theme = ts_theme_get(GPOINTER_TO_INT(is_dark));
    g_autoptr(TsView) view = ts_test_view(load_throttled(), "task:api");
    const TsPictureOptions options = {.width = 1202, .is_dark = theme->is_dark, .title = ""};
    g_autoptr(TsPicture) picture = ts_picture_new_timeline(view, &options);
    g_autoptr(cairo_surface_t) image = ts_picture_render(picture, NULL, NULL);
    for (int ms = 305; ms < 795; ms++) {
        g_assert_cmpint(ts_test_count_in_column(image, X(ms), theme->throttled), ==, 4);
        g_assert_cmpint(ts_test_count_in_column(image, X(ms), theme->preempted), ==, 0);
    }
    g_assert_cmpint(ts_test_count_in_column(image, X(190), theme->throttled), ==, 0);
    g_assert_cmpint(ts_test_count_in_column(image, X(190), theme->preempted), >, 0);

    int in_legend = 0;
    for (int ms = 0; ms < 180; ms++)
        in_legend += ts_test_count_in_column(image, X(ms), theme->throttled);
    g_assert_cmpint(in_legend, >, 0);

    /* The throttling hides the preemption that lies beneath it. */
    const TsFrame frame = ts_test_frame(view);
    ts_view_set_range(
        view, TS_SIDE_A,
        (TsRange){ts_frame_time_at(&frame, TS_SIDE_A, X(400)), ts_frame_time_at(&frame, TS_SIDE_A, X(600))});
    g_autoptr(TsPicture) part = ts_picture_new_timeline(view, &options);
    g_autoptr(cairo_surface_t) throttled = ts_picture_render(part, NULL, NULL);
    for (int x = 0; x < options.width; x++)
        g_assert_cmpint(ts_test_count_in_column(throttled, x, theme->preempted), ==, 0);
}

static const TsRow *find_task_row(TsView *view, guint task)
{
    const TsRow *row;
    for (guint i = 0; (row = ts_view_get_row(view, 0, i)); i++)
        if (row->kind == TS_ROW_TASK && row->owner.task == task)
            break;
    g_assert_nonnull(row);
    return row;
}

/* FALSE if the wait has no width to point at, as when the task was woken before it had left its CPU. */
static gboolean assert_agreement(TsView *view, JsonObject *wait)
{
    TsTrace *trace = ts_view_get_trace(view, TS_SIDE_A);
    const gint64 length = ts_test_int(wait, "wait_ns");
    const gint64 last = ts_test_int(wait, "ts_ns") + length - 1;
    const TsTask *task =
        ts_schedule_find_task(ts_trace_schedule(trace), (gint32)ts_test_int(wait, "tid"), last);
    const guint span = ts_spans_at(&task->states, last);
    if (length == 0 || span == TS_NO_SPAN || !ts_span_is_runnable(task->states.values[span]))
        return FALSE;
    ts_view_frame(view, TS_SIDE_A, (TsRange){task->states.times[span], task->states.times[span + 1]});
    const TsFrame frame = ts_test_frame(view);
    const gint64 middle = task->states.times[span] + (last - task->states.times[span]) / 2;
    g_autofree char *hover =
        describe(view, find_task_row(view, task->index), ts_frame_x_of(&frame, TS_SIDE_A, middle));

    g_autofree char *duration = ts_format_duration(length);
    g_autofree char *waited = g_strdup_printf(
        "waited %s%s for", json_object_get_boolean_member(wait, "open") ? "at least " : "", duration);
    ts_assert_has_text(hover, waited);

    JsonObject *explained = ts_test_report(trace, "explain --tid=%d --at=%" G_GINT64_FORMAT ".%09d", task->tid,
                                           last / TS_SECOND, (int)(last % TS_SECOND));
    g_assert_cmpint(ts_test_sum(explained, "ns"), ==, length);
    g_assert_cmpstr(ts_test_string(ts_test_row_at(explained, 0), "cause"), ==, ts_test_string(wait, "cause"));
    g_assert_cmpstr(ts_test_string(ts_test_row_at(explained, 0), "comm"), ==,
                    ts_test_string(wait, "culprit_comm"));
    g_autoptr(GString) causes = g_string_new("");
    for (guint i = 0; i < MIN(ts_test_n_rows(explained), 3); i++) {
        g_autofree char *part = ts_format_duration(ts_test_int(ts_test_row_at(explained, i), "ns"));
        g_string_append_printf(causes, "\n%s: %s", part,
                               ts_test_string(ts_test_row_at(explained, i), "description"));
    }
    ts_assert_has_text(hover, causes->str);

    const char *waker = strstr(hover, "\nWoken ");
    g_assert_cmpint(waker != NULL, ==, strstr(ts_test_string(explained, "notes"), "Woken ") != NULL);
    if (waker) {
        g_autofree char *line = g_strndup(waker + 1, strcspn(waker + 1, "\n"));
        ts_assert_note(explained, line);
    }
    return TRUE;
}

static void test_agreement(gconstpointer fixture)
{
    TsTrace *trace = ts_test_load_fixture(fixture);
    g_autoptr(TsView) view = ts_test_view(trace, "tasks");
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    JsonObject *waits = ts_test_report(trace, "waits");
    const guint n_waits = ts_test_n_rows(waits);
    const gboolean takes_all = g_str_has_prefix(fixture, "cobalt/") || n_waits <= N_SAMPLES;
    const guint n_tries = takes_all ? n_waits : N_SAMPLES;
    guint n_compared = 0;
    for (guint i = 0; i < n_tries; i++)
        n_compared += assert_agreement(
            view, ts_test_row_at(waits, takes_all ? i : (guint)g_rand_int_range(random, 0, (gint32)n_waits)));
    g_test_message("%u of %u waits were compared", n_compared, n_waits);
    g_assert_cmpuint(n_compared, >, n_tries * 3 / 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/wait-hover/throttled", test_throttled_hover);
    g_test_add_data_func("/wait-hover/throttled-lane/light", GINT_TO_POINTER(FALSE), test_throttled_lane);
    g_test_add_data_func("/wait-hover/throttled-lane/dark", GINT_TO_POINTER(TRUE), test_throttled_lane);
    g_test_add_data_func("/wait-hover/agrees/cobalt", "cobalt/workload.dat", test_agreement);
    g_test_add_data_func("/wait-hover/agrees/basic", "basic.dat", test_agreement);
    g_test_add_data_func("/wait-hover/agrees/affinity", "ab-after.dat", test_agreement);
    g_test_add_data_func("/wait-hover/agrees/preempt-rt", "realtime/preempt-rt.dat", test_agreement);
    g_test_add_data_func("/wait-hover/agrees/chain", "paths/chain.dat", test_agreement);
    return g_test_run();
}
