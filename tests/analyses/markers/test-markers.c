#include "analyses/markers/markers.h"
#include "support/lines.h"
#include "support/traces.h"

#define MARK(time, text) TS_LINE(app, 5, 0, time, "tracing_mark_write: " text)

static const TsMarkerTrack *track_of(TsTrace *trace, guint task, TsMarkerKind kind)
{
    const GPtrArray *tracks = ts_markers_of(ts_markers(trace, NULL), task);
    for (guint i = 0; tracks && i < tracks->len; i++)
        if (((const TsMarkerTrack *)tracks->pdata[i])->kind == kind)
            return tracks->pdata[i];
    g_error("no such track");
}

static void test_atrace(void)
{
    // clang-format off
    TsTrace *trace = ts_test_load_text(
        MARK(1.000000, "E|5")
        MARK(1.000010, "B|5|outer|part")
        MARK(1.000020, "B|5|inner")
        MARK(1.000030, "E")
        MARK(1.000040, "C|5|depth|2.5")
        MARK(1.000050, "Bye|now")
        "CPU:0 [LOST 1 EVENTS]\n"
        MARK(1.000090, "E|5"));
    // clang-format on
    const guint task = ts_test_task(trace, "app")->index;
    const TsSlices *slices = track_of(trace, task, TS_MARKER_SLICES)->slices;
    const TsInstants *instants = track_of(trace, task, TS_MARKER_INSTANTS)->instants;
    g_assert_cmpuint(slices->n, ==, 2);
    g_assert_cmpstr(ts_labels_name(slices->labels, slices->items[0].label), ==, "outer|part");
    g_assert_true(slices->items[0].is_unfinished);
    g_assert_cmpint(slices->items[1].end - slices->items[1].begin, ==, 10000);
    g_assert_cmpuint(instants->n, ==, 1);
    g_assert_cmpstr(ts_labels_name(instants->labels, instants->items[0].label), ==, "Bye|now");
    g_assert_cmpfloat(track_of(trace, task, TS_MARKER_COUNTER)->counter->values[0], ==, 2.5);
}

static void assert_frames(TsTrace *trace)
{
    const guint task = ts_test_task(trace, "duty10")->index;
    const TsSlices *slices = track_of(trace, task, TS_MARKER_SLICES)->slices;
    g_assert_cmpuint(slices->n_rows, ==, 2);
    g_assert_cmpuint(slices->n, ==, 2 * track_of(trace, task, TS_MARKER_COUNTER)->counter->n);
    g_assert_cmpstr(ts_labels_name(slices->labels, slices->items[1].label), ==, "inner step");
}

static void test_dat(void)
{
    assert_frames(ts_test_load_fixture("basic.dat"));
}

static void test_lttng(void)
{
    g_autofree char *path = ts_test_reference("recorded/lttng-basic");
    if (path)
        assert_frames(ts_test_load(path));
}

static void test_user_space(void)
{
    g_autofree char *path = ts_test_reference("public/ctf-kernel-and-ust");
    if (!path)
        return;
    const TsInstants *instants = track_of(ts_test_load(path), TS_NO_TASK, TS_MARKER_INSTANTS)->instants;
    g_assert_cmpstr(ts_labels_name(instants->labels, instants->items[0].label), ==, "sample_component:message");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/markers/atrace", test_atrace);
    g_test_add_func("/markers/dat", test_dat);
    g_test_add_func("/markers/lttng", test_lttng);
    g_test_add_func("/markers/user-space", test_user_space);
    return g_test_run();
}
