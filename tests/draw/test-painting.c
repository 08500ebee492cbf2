/* Painted pixels, hits and hover text against a trace whose every moment is known. */
#include "base/bulk.h"
#include "details/hover.h"
#include "draw/axis.h"
#include "support/lines.h"
#include "support/pixels.h"
#include "support/traces.h"
#include "view/digest.h"
#include "view/view-options.h"

#define X(ms) (TS_LABEL_WIDTH + (ms))
#define AT(ms) (TS_TEST_START + (gint64)(ms)*TS_TEST_MS)
#define SPIKE_OPTION "test-spike"

static TsTrace *load_known(void)
{
    g_autofree char *text = ts_test_known_trace();
    return ts_test_load_text(text);
}

static int body_height(TsView *view, const char *key)
{
    const TsBand body = ts_row_body(ts_test_view_row(view, key));
    return (int)(body.bottom - body.top);
}

static void test_boxes(gconstpointer data)
{
    const int scale = GPOINTER_TO_INT(data);
    g_autoptr(TsView) view = ts_test_view(load_known(), "cpus");
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0", scale);
    const int full = body_height(view, "cpu:0") * scale;
    g_assert_cmpint(ts_test_count_in_column(image, X(200) * scale - 1, ts_test_task_colour(view, "steady")), ==,
                    0);
    g_assert_cmpint(ts_test_count_in_column(image, X(200) * scale, ts_test_task_colour(view, "steady")), ==,
                    full);
    g_assert_cmpint(ts_test_count_in_column(image, X(600) * scale - 1, ts_test_task_colour(view, "steady")), ==,
                    full);
    g_assert_cmpint(ts_test_count_in_column(image, X(600) * scale, ts_test_task_colour(view, "steady")), ==, 0);
}

static void test_share(void)
{
    g_autoptr(TsView) view = ts_test_view(load_known(), "cpus");
    ts_view_set_row_height(view, "cpu:1", 108);
    g_assert_cmpint(body_height(view, "cpu:1"), ==, 100);
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:1", 1);
    for (int ms = 0; ms < TS_TEST_PLOT_WIDTH; ms++)
        g_assert_cmpint(ts_test_count_in_column(image, X(ms), ts_test_task_colour(view, "flicker")), ==,
                        ms < 500 ? 25 : 0);
    g_assert_cmpfloat_with_epsilon(ts_row_usage(view, ts_test_view_row(view, "cpu:1")), 0.125, 1e-9);
}

static void test_threads_paint_the_same(void)
{
    g_autoptr(TsView) view = ts_test_view(ts_test_load_fixture("ab-after.dat"), NULL);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    const int height = ts_view_get_height(view, 0);
    const int scrolls[] = {0, 37, height - 100};
    for (guint i = 0; i < G_N_ELEMENTS(scrolls); i++) {
        TsFrame frame = ts_test_frame(view);
        frame.height = 501;
        frame.scroll = scrolls[i];
        cairo_surface_t *images[2];
        for (guint way = 0; way < G_N_ELEMENTS(images); way++) {
            images[way] = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 2 * frame.width, 2 * frame.height);
            g_test_queue_destroy((GDestroyNotify)cairo_surface_destroy, images[way]);
            cairo_surface_set_device_scale(images[way], 2, 2);
            cairo_t *cr = cairo_create(images[way]);
            (way ? ts_paint_rows_in_parallel : ts_paint_rows)(painter, cr, &frame);
            cairo_destroy(cr);
        }
        const gsize size = (gsize)cairo_image_surface_get_stride(images[0]) * 2 * frame.height;
        g_assert_cmpmem(cairo_image_surface_get_data(images[0]), size, cairo_image_surface_get_data(images[1]),
                        size);
    }
}

/* A short run shares its column with the end of one box and the start of the next. */
static void test_busy_cpu_has_no_dips(void)
{
    g_autoptr(TsView) view = ts_test_view(
        ts_test_load_text(TS_SWITCH(0, 1.000000, idle, 0, R, a, 1) TS_SWITCH(0, 1.500400, a, 1, R, b, 2)
                              TS_SWITCH(0, 1.500600, b, 2, S, a, 1) TS_SWITCH(0, 2.000000, a, 1, S, idle, 0)),
        "cpus");
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0", 1);
    g_assert_cmpint(ts_test_count_in_column(image, X(500), ts_test_task_colour(view, "a")), ==,
                    body_height(view, "cpu:0"));
}

/* Columns of whole buckets, so that no edge moves. */
static void assert_digest_agrees(const TsDigest *digest, const TsSpans *spans, gint64 begin, gint64 length)
{
    enum {
        N_COLUMNS = 512
    };
    gint64 edges[N_COLUMNS + 1];
    TsSpanColumn exact[N_COLUMNS];
    TsSpanColumn quick[N_COLUMNS];
    for (guint i = 0; i <= N_COLUMNS; i++)
        edges[i] = begin + length / N_COLUMNS * i;
    ts_spans_columns(spans, edges, N_COLUMNS, exact);
    g_assert_true(ts_digest_columns(digest, edges, N_COLUMNS, quick));
    for (guint i = 0; i < N_COLUMNS; i++) {
        for (TsSpanKind kind = TS_SPAN_UNKNOWN; kind <= TS_SPAN_OPEN_RUN; kind++)
            g_assert_cmpint(ABS(quick[i].totals.ns[kind] - exact[i].totals.ns[kind]), <=, 2);
        g_assert_cmpint(ABS(quick[i].totals.foreign_run_ns - exact[i].totals.foreign_run_ns), <=, 2);
        g_assert_cmpint(quick[i].longest == TS_NO_SPAN, ==, exact[i].longest == TS_NO_SPAN);
        if (exact[i].first == exact[i].last && exact[i].totals.ns[TS_SPAN_NONE] == 0)
            g_assert_cmpuint(quick[i].first, ==, exact[i].first);
    }
}

static void test_digest_agrees_with_track(void)
{
    const TsRange extent = {0, 1 << 30};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    TsSpans spans = {0};
    for (gint64 time = 0; time < extent.end;
         time += g_rand_int_range(random, 1, spans.n % 9000 ? 8000 : 9000000)) {
        const TsSpanKind kind = g_rand_int_range(random, TS_SPAN_NONE, TS_SPAN_OPEN_RUN + 1);
        ts_spans_append(&spans, time, (TsSpanValue){.kind = kind, .foreign = g_rand_boolean(random)});
    }
    ts_spans_close(&spans, extent.end);
    ts_autobulk TsDigest *digest = ts_digest_new(&spans, extent, G_MAXUINT, NULL);
    for (gint64 length = extent.end; length >= extent.end / 16; length /= 2)
        assert_digest_agrees(digest, &spans, extent.end - length, length);
    TsSpanColumn column;
    g_assert_false(ts_digest_columns(digest, (const gint64[]){0, 1000}, 1, &column));
    ts_spans_clear(&spans);
}

/* At this zoom the run's ends lie billions of pixels away, where Cairo's coordinates wrap. */
static void test_deep_zoom(void)
{
    g_autoptr(TsView) view = ts_test_view(load_known(), "cpus");
    ts_view_set_range(view, TS_SIDE_A, (TsRange){AT(600) - 25, AT(600) + 25});
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:0", 1);
    g_assert_cmpint(ts_test_count_in_column(image, X(0), ts_test_task_colour(view, "steady")), >, 0);
    g_assert_cmpint(ts_test_count_in_column(image, X(499), ts_test_task_colour(view, "steady")), >, 0);
    g_assert_cmpint(ts_test_count_in_column(image, X(500), ts_test_task_colour(view, "steady")), ==, 0);
}

static void test_unknown_and_inferred(void)
{
    const TsTheme *theme = ts_theme_get(FALSE);
    g_autoptr(TsView) view = ts_test_view(load_known(), "cpus");
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "cpu:2", 1);
    const int middle = ts_test_view_row(view, "cpu:2")->height / 2;
    int n_marked = 0;
    for (int ms = 410; ms < 480; ms++) {
        g_assert_cmpint(ts_test_count_in_column(image, X(ms), ts_test_task_colour(view, "tail")), ==, 0);
        n_marked += ts_test_pixel(image, X(ms), middle) != theme->background;
    }
    g_assert_cmpint(n_marked, ==, 10);
    g_assert_cmphex(ts_test_pixel(image, X(750), middle), ==, theme->background);
    g_assert_cmphex(ts_test_pixel(image, X(950), middle), ==,
                    ts_colour_mix(ts_test_task_colour(view, "tail"), theme->background, 0.5));
}

static void test_pick_dims_others(void)
{
    TsTrace *trace = load_known();
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    ts_view_pick(view, TS_SIDE_A, ts_test_task(trace, "flicker")->index);
    ts_view_load(view, NULL);
    g_autoptr(cairo_surface_t) other = ts_test_paint_row(view, "cpu:0", 1);
    g_autoptr(cairo_surface_t) own = ts_test_paint_row(view, "cpu:1", 1);
    g_assert_cmpint(ts_test_count_in_column(other, X(450), ts_test_task_colour(view, "steady")), ==, 0);
    g_assert_cmphex(ts_test_pixel(other, X(450), 18), !=, ts_theme_get(FALSE)->background);
    g_assert_cmpint(ts_test_count_in_column(own, X(450), ts_test_task_colour(view, "flicker")), ==,
                    body_height(view, "cpu:1") / 4);
}

static void test_task_states(void)
{
    const TsColour waking = ts_theme_get(FALSE)->waking;
    g_autoptr(TsView) view = ts_test_view(load_known(), "task:steady");
    g_autoptr(cairo_surface_t) image = ts_test_paint_row(view, "task:steady", 1);
    for (int ms = 0; ms < 800; ms++)
        g_assert_cmpint(ts_test_count_in_column(image, X(ms), waking) > 0, ==, ms >= 100 && ms < 200);
    g_assert_cmpint(ts_test_count_in_column(image, X(450), ts_test_task_colour(view, "steady")), ==,
                    body_height(view, "task:steady"));
}

static void test_foreign(void)
{
    const TsColour foot = ts_theme_get(FALSE)->foreign;
    TsTrace *trace = load_known();
    for (guint cpu = 0; cpu < 2; cpu++) { /* as a plugin would have them, before anything is indexed */
        const TsSpans *spans = &ts_trace_schedule(trace)->cpus[cpu];
        for (guint i = 0; i < spans->n; i++)
            spans->values[i].foreign = spans->times[i] >= AT(200) && ts_span_is_running(spans->values[i]);
    }
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    ts_view_set_row_height(view, "cpu:1", 108);
    g_autoptr(cairo_surface_t) boxes = ts_test_paint_row(view, "cpu:0", 1);
    g_autoptr(cairo_surface_t) bars = ts_test_paint_row(view, "cpu:1", 1);
    g_assert_cmpint(ts_test_count_in_column(boxes, X(450), foot), ==, 4);
    g_assert_cmpint(ts_test_count_in_column(bars, X(150), foot), ==, 0);
    g_assert_cmpint(ts_test_count_in_column(bars, X(450), foot), ==, 4);
    g_assert_cmpint(ts_test_count_in_column(bars, X(450), ts_test_task_colour(view, "flicker")), ==, 20);
}

static void assert_hover(TsView *view, const char *key, int ms, const char *expected)
{
    const TsRow *row = ts_test_view_row(view, key);
    g_autofree char *text = ts_test_describe_at(view, X(ms), row->y + row->height / 2.0);
    if (!text || !strstr(text, expected))
        g_assert_cmpstr(text, ==, expected);
}

static void test_hits(void)
{
    TsTrace *trace = load_known();
    g_autoptr(TsView) view = ts_test_view(trace, "cpus,task:steady");
    const TsFrame frame = ts_test_frame(view);
    const TsHit hit = ts_hit_test(&frame, X(300), 18);
    g_assert_cmpint(hit.part, ==, TS_HIT_LANE);
    g_assert_cmpuint(hit.target.task, ==, ts_test_task(trace, "steady")->index);
    g_assert_cmpint(hit.target.range.begin, ==, AT(200));
    g_assert_cmpint(hit.target.range.end, ==, AT(600));
    g_assert_cmpuint(ts_hit_test(&frame, X(700), 18).target.task, ==, TS_NO_TASK);
    g_assert_cmpint(ts_hit_test(&frame, 60, 18).part, ==, TS_HIT_LABEL);
    g_assert_cmpint(ts_hit_test(&frame, X(1), frame.height + 1).part, ==, TS_HIT_NOTHING);
    assert_hover(view, "cpu:0", 300, "steady ran 400 ms on CPU 0");
    assert_hover(view, "cpu:0", 300, "Wake-up latency 100 ms");
    assert_hover(view, "cpu:0", 700, "CPU 0 was idle for 400 ms");
    assert_hover(view, "cpu:1", 300, "25 % of it running");
    assert_hover(view, "cpu:2", 500, "Unknown for 400 ms\nEvents were lost");
    assert_hover(view, "task:steady", 150, "steady waited 100 ms for CPU 0\n100 ms: Idle");
    assert_hover(view, "task:steady", 150, "\nWoken by an interrupt on CPU 0");
}

/* The flags of its wake-up tell of the task that the interrupt came upon. */
static void test_hover_waker(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        TS_SWITCH(0, 1.000000, ktimers/0, 16, S, busy, 7)
        TS_LINE(busy, 7, 0, 1.099990, "local_timer_entry: vector=236")
        TS_LINE(busy, 7, 0, 1.099997, "local_timer_exit: vector=236")
        TS_LINE(busy, 7, 0, 1.100000, "sched_waking: comm=ktimers/0 pid=16 prio=98 target_cpu=000")
        TS_SWITCH(0, 1.200000, busy, 7, R, ktimers/0, 16)
        TS_SWITCH(0, 2.000000, ktimers/0, 16, S, busy, 7));
    // clang-format on
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    const TsFrame frame = ts_test_frame(view);
    const TsHit hit = ts_hit_test(&frame, X(300), 18);
    g_autofree char *untold = ts_hit_describe(&frame, &hit, NULL);
    g_assert_true(g_str_has_prefix(untold, "ktimers/0 ran"));
    g_assert_null(strstr(untold, "Woken"));
    assert_hover(view, "cpu:0", 300, "Woken by a timer (local_timer) on CPU 0");
}

/* Each CPU gets a level of 10 with a spike of one nanosecond, higher on each CPU. */
static void list_spikes(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                        GCancellable *cancellable)
{
    const char *style = ts_options_get(options, SPIKE_OPTION, NULL);
    if (owner.cpu == TS_NO_CPU || !style)
        return;
    TsCounter *counter = ts_counter_new();
    for (int us = 0; us < 1000000; us += 100) {
        if (us == 333500)
            ts_counter_append(counter, AT(333) + 499999, 100 * (owner.cpu + 1));
        ts_counter_append(counter, TS_TEST_START + us * G_GINT64_CONSTANT(1000), 10);
    }
    ts_counter_close(counter, AT(1000));
    TsLane *lane = ts_list_lane(lanes, trace, owner, TS_LANE_CURVES, "spike", "Spike", "Test");
    lane->is_default = TRUE;
    lane->data = counter;
    lane->free_data = (GDestroyNotify)ts_counter_free;
    ts_lane_add_curve(lane, counter, "level", TS_CURVE_LINE)->is_sloped = g_str_equal(style, "sloped");
}

static const TsLaneProvider spikes = {.list = list_spikes};
TS_REGISTER(ts_lane_provider_register, spikes)

static void test_spikes(gconstpointer style)
{
    const TsColour line = ts_theme_get(FALSE)->series[0];
    g_autoptr(TsView) view = ts_test_view(load_known(), NULL);
    g_assert_true(ts_view_set_option(view, SPIKE_OPTION, style, NULL));
    ts_view_load(view, NULL);
    g_assert_cmpfloat(ts_test_view_row(view, "cpu:0/spike")->axis_max, ==, 300);
    g_autoptr(cairo_surface_t) low = ts_test_paint_row(view, "cpu:0/spike", 1);
    g_autoptr(cairo_surface_t) high = ts_test_paint_row(view, "cpu:2/spike", 1);
    const TsBand band = ts_row_axis(ts_test_view_row(view, "cpu:2/spike")).band;
    const int full = (int)(band.bottom - band.top);
    g_assert_cmpint(ts_test_count_in_column(high, X(333), line), >=, full - 4);
    g_assert_cmpint(ABS(ts_test_count_in_column(low, X(333), line) - full / 3), <=, 2);
    g_assert_cmpint(ts_test_count_in_column(high, X(335), line), <=, 2);
    assert_hover(view, "cpu:1/spike", 500, "level: 10\n");
    assert_hover(view, "cpu:1/spike", 333, "10 to 200");
}

/* A lane of each remaining kind, with the same story: 1 from 200 to 600 ms, and 2 within that from 300 to 400
 * ms. */
typedef struct {
    TsLabels *labels;
    TsSlices *slices;
    TsInstants *instants;
    TsCounter *counter;
} Story;

static void free_story(gpointer data)
{
    Story *story = data;
    ts_slices_free(story->slices);
    ts_instants_free(story->instants);
    ts_counter_free(story->counter);
    ts_labels_free(story->labels);
    g_free(story);
}

static Story *new_story(void)
{
    static const int steps[][2] = {{0, 0}, {200, 1}, {300, 2}, {400, 1}, {600, 0}};
    TsLabels *labels = ts_labels_new();
    const Story story = {labels, ts_slices_new(labels), ts_instants_new(labels), ts_counter_new()};
    ts_slices_enter(story.slices, AT(200), ts_labels_add(labels, ts_text_of("outer")), TS_NO_EVENT, 0);
    ts_slices_enter(story.slices, AT(300), ts_labels_add(labels, ts_text_of("inner")), TS_NO_EVENT, 0);
    ts_slices_leave(story.slices, AT(400), FALSE);
    ts_slices_leave(story.slices, AT(600), FALSE);
    ts_slices_close(story.slices, AT(1000));
    ts_instants_append(story.instants, &(TsInstant){AT(350), 1, TS_NO_EVENT, 2});
    for (guint i = 0; i < G_N_ELEMENTS(steps); i++)
        ts_counter_append(story.counter, AT(steps[i][0]), steps[i][1]);
    ts_counter_close(story.counter, AT(1000));
    return g_memdup2(&story, sizeof story);
}

static void list_stories(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                         GCancellable *cancellable)
{
    static const char *const names[] = {[TS_LANE_SLICES] = "test-slices",
                                        [TS_LANE_BAND] = "test-band",
                                        [TS_LANE_HEAT_MAP] = "test-map",
                                        [TS_LANE_INSTANTS] = "test-instants",
                                        [TS_LANE_NOTICE] = "test-notice"};
    for (TsLaneKind kind = 0; owner.cpu == 0 && kind < G_N_ELEMENTS(names); kind++) {
        if (!names[kind])
            continue;
        TsLane *lane = ts_list_lane(lanes, trace, owner, kind, names[kind], names[kind], "Test");
        Story *story = lane->data = new_story();
        lane->free_data = free_story;
        lane->slices = kind == TS_LANE_SLICES || kind == TS_LANE_BAND ? story->slices : NULL;
        lane->instants = kind == TS_LANE_INSTANTS ? story->instants : NULL;
        lane->missing_command = kind == TS_LANE_NOTICE ? g_strdup("trace-cmd record -e all") : NULL;
        if (kind == TS_LANE_BAND || kind == TS_LANE_HEAT_MAP)
            ts_lane_add_curve(lane, story->counter, "level", TS_CURVE_FILLED);
    }
}

static const TsLaneProvider stories = {.list = list_stories};
TS_REGISTER(ts_lane_provider_register, stories)

static void test_slices_and_instants(void)
{
    g_autoptr(TsView) view = ts_test_view(load_known(), "test-*");
    g_autoptr(cairo_surface_t) slices = ts_test_paint_row(view, "cpu:0/test-slices", 1);
    g_autoptr(cairo_surface_t) instants = ts_test_paint_row(view, "cpu:0/test-instants", 1);
    g_assert_cmphex(ts_test_pixel(slices, X(390), 8), ==, ts_label_colour("outer"));
    g_assert_cmphex(ts_test_pixel(slices, X(390), 20), ==, ts_label_colour("inner"));
    g_assert_cmpint(ts_test_count_in_column(slices, X(410), ts_label_colour("inner")), ==, 0);
    g_assert_cmpint(ts_test_count_in_column(instants, X(350), ts_label_colour("inner")), >, 10);
    g_assert_cmpint(ts_test_count_in_column(instants, X(349), ts_label_colour("inner")), ==, 0);
    assert_hover(view, "cpu:0/test-instants", 351, "inner\nAt 100.350000000 s");
    assert_hover(view, "cpu:0/test-band", 250, "outer, 400 ms");
    assert_hover(view, "cpu:0/test-notice", 10, "trace-cmd record -e all");
}

static void test_band_and_heat_map(void)
{
    const TsTheme *theme = ts_theme_get(FALSE);
    g_autoptr(TsView) view = ts_test_view(load_known(), "test-*");
    g_autoptr(cairo_surface_t) band = ts_test_paint_row(view, "cpu:0/test-band", 1);
    g_autoptr(cairo_surface_t) map = ts_test_paint_row(view, "cpu:0/test-map", 1);
    const int full = body_height(view, "cpu:0/test-band");
    const TsColour red = ts_test_pixel(band, X(350), full / 2);
    g_assert_cmpint(ts_test_count_in_column(band, X(150), red), ==, 0);
    g_assert_cmpint(ts_test_count_in_column(band, X(250), red), ==, full / 2);
    g_assert_cmpint(ts_test_count_in_column(band, X(350), red), ==, full);
    g_assert_cmphex(ts_test_pixel(map, X(150), 20), ==, ts_theme_heat_colour(theme, 0));
    g_assert_cmphex(ts_test_pixel(map, X(250), 20), ==, ts_theme_heat_colour(theme, 0.5));
    g_assert_cmphex(ts_test_pixel(map, X(350), 20), ==, ts_theme_heat_colour(theme, 1));
}

static int count_painted(TsView *view, int x)
{
    const TsFrame frame = ts_test_frame(view);
    g_autoptr(TsPainter) painter = ts_painter_new(ts_theme_get(FALSE), NULL);
    g_autoptr(cairo_surface_t) image =
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, frame.width, frame.height);
    cairo_t *cr = cairo_create(image);
    ts_paint_overlay(painter, cr, &frame, NULL, TS_NO_ROW);
    cairo_destroy(cr);
    cairo_surface_flush(image);
    return frame.height - ts_test_count_in_column(image, x, 0);
}

static void test_overlay(void)
{
    TsTrace *trace = load_known();
    g_autoptr(TsView) view = ts_test_view(trace, "cpus");
    g_assert_cmpint(count_painted(view, X(150)), ==, 0);
    ts_view_pick(view, TS_SIDE_A, ts_test_task(trace, "steady")->index);
    g_assert_cmpint(count_painted(view, X(150)), ==, 3); /* the arrow from its wake-up to its run */
    g_assert_cmpint(count_painted(view, X(250)), ==, 0);
    ts_view_set_selection(view, TS_SIDE_A, (TsRange){AT(300), AT(240)});
    g_assert_cmpint(count_painted(view, X(250)), ==, ts_view_get_height(view, 0));
    g_assert_cmpint(count_painted(view, X(150)), ==, 0);
}

static void test_link_arrows(void)
{
    g_autoptr(TsView) view = ts_test_view(load_known(), "test-instants");
    g_assert_cmpint(count_painted(view, X(350)), >, ts_test_view_row(view, "cpu:1")->height);
    g_assert_cmpint(count_painted(view, X(360)), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/lanes/boxes", GINT_TO_POINTER(1), test_boxes);
    g_test_add_data_func("/lanes/boxes-on-a-dense-screen", GINT_TO_POINTER(2), test_boxes);
    g_test_add_func("/lanes/share", test_share);
    g_test_add_func("/lanes/busy-cpu-has-no-dips", test_busy_cpu_has_no_dips);
    g_test_add_func("/lanes/threads-paint-the-same", test_threads_paint_the_same);
    g_test_add_func("/lanes/digest-agrees-with-track", test_digest_agrees_with_track);
    g_test_add_func("/lanes/deep-zoom", test_deep_zoom);
    g_test_add_func("/lanes/unknown-and-inferred", test_unknown_and_inferred);
    g_test_add_func("/lanes/pick-dims-others", test_pick_dims_others);
    g_test_add_func("/lanes/task-states", test_task_states);
    g_test_add_func("/lanes/hits", test_hits);
    g_test_add_func("/lanes/hover-waker", test_hover_waker);
    g_test_add_data_func("/lanes/spikes-in-steps", "steps", test_spikes);
    g_test_add_data_func("/lanes/spikes-in-slopes", "sloped", test_spikes);
    g_test_add_func("/lanes/foreign", test_foreign);
    g_test_add_func("/lanes/slices-and-instants", test_slices_and_instants);
    g_test_add_func("/lanes/band-and-heat-map", test_band_and_heat_map);
    g_test_add_func("/lanes/link-arrows", test_link_arrows);
    g_test_add_func("/lanes/overlay", test_overlay);
    return g_test_run();
}
