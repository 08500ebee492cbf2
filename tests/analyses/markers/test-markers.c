#include "analyses/markers/markers.h"
#include "support/lines.h"
#include "support/programs.h"
#include "support/traces.h"

#define MARK(time, text) TS_LINE(app, 5, 0, time, "tracing_mark_write: " text)

static const TsMarkerTrack *track_of(TsTrace *trace, guint task, TsMarkerKind kind)
{
    const GPtrArray *tracks = ts_markers_of(ts_markers(trace, NULL, NULL), task);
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
    assert_frames(ts_test_load_fixture("ctf/lttng-basic.tar.xz"));
}

/* An LTTng session with a user-space trace beside the kernel's. Its events name no thread. */
static void test_user_space(void)
{
    static const char metadata[] =
        "/* CTF 1.8 */\n"
        "trace { major = 1; minor = 8; byte_order = le; };\n"
        "env { domain = \"ust\"; };\n"
        "clock { name = c; freq = 1000000000; };\n"
        "stream { packet.context := struct {\n"
        "  integer { size = 8; map = clock.c.value; } timestamp_begin, timestamp_end; };\n"
        "  event.header := struct {\n"
        "  integer { size = 8; } id; integer { size = 8; map = clock.c.value; } timestamp; }; };\n"
        "event { id = 1; name = \"lttng_ust_statedump:start\"; };\n"
        "event { id = 2; name = \"shop:order\"; fields := struct { string item; }; };\n";
    const char *session = ts_test_folder();
    g_autofree char *script =
        g_strdup_printf("cp -r \"$F/lttng-analyses/kernel\" . && mkdir ust && cp '%s' ust && "
                        "printf '\\0\\3\\1\\1\\2\\2tea\\0' >ust/stream",
                        ts_test_file("metadata", metadata, -1));
    g_assert_cmpint(ts_test_shell(session, script)->status, ==, 0);

    const TsInstants *instants = track_of(ts_test_load(session), TS_NO_TASK, TS_MARKER_INSTANTS)->instants;
    g_assert_cmpuint(instants->n, ==, 1);
    g_assert_cmpstr(ts_labels_name(instants->labels, instants->items[0].label), ==, "shop:order");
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
