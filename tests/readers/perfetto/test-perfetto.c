/* The files in fixtures/perfetto were recorded for this project with Perfetto 56 on Linux 6.12. Their figures
 * were counted with Python's protobuf library and Perfetto's own schema. */
#include "readers/text/listing.h"
#include "wire.h"

#define IDLE(cpu, time) "1{ 1{ 1:" #cpu " 2{ 1:" #time " 2:0 13{ 1:1 2:" #cpu " } } } } "
#define IDLE_LISTED(cpu, time) #time " " #cpu " 0 cpu_idle state=1 cpu_id=" #cpu "\n"
#define ON_NO_TRACK "track=0x0 parent_track=0x0 track_name='' "

static TsStore *read_packets(const char *notation)
{
    const GString *bytes = ts_test_encode(notation);
    return read_path(ts_test_file("trace", bytes->str, bytes->len));
}

static void assert_events(const char *notation, const char *expected)
{
    const TsStore *store = read_packets(notation);
    g_assert_cmpstr(list_events(store), ==, expected);
    g_assert_null(store->warnings[0]);
}

static void test_recordings(void)
{
    static const struct {
        const char *name;
        guint n_events;
        guint n_switches;
        gint64 n_lost;
    } recordings[] = {
        {"perfetto/compact.pftrace.xz", 8754, 1185, 0},
        {"perfetto/plain.pftrace.xz", 8711, 1094, 0},
        {"perfetto/deflate.pftrace", 8817, 1092, 0},
        {"perfetto/lost-events.pftrace.xz", 2312, 276, 489 + 2219 + 1400 + 960},
    };
    for (guint i = 0; i < G_N_ELEMENTS(recordings); i++) {
        const char *path = ts_test_fixture("%s", recordings[i].name);
        const TsStore *store = read_path(path);
        gint64 n_lost = 0;
        for (guint loss = 0; loss < store->n_losses; loss++)
            n_lost += store->losses[loss].count;
        g_assert_cmpuint(store->n_events, ==, recordings[i].n_events);
        g_assert_cmpuint(ts_test_count(store, "sched_switch"), ==, recordings[i].n_switches);
        g_assert_cmpuint(ts_test_count(store, "ipi_send_cpu"), >, 0);
        g_assert_cmpint(n_lost, ==, recordings[i].n_lost);
        g_assert_cmpuint(store->n_cpus, ==, 4);
        g_assert_true(g_str_has_prefix(ts_store_property(store, TS_PROPERTY_KERNEL), "6.12."));
        g_assert_null(store->warnings[0]);
    }
}

static void test_encodings(void)
{
    assert_events("1{ 12{ 26{ 1:3 2'try_wake' } } 1{ 1:2"
                  "  2{ 1:10 2:7 17{ 1'a' 2:8 3:-1 5:1 } }"
                  "  2{ 1:11 2:7 327{ 1'named' 2{ 1'n' 4:-2 } 2{ 1's' 3'x' } 2{ 1'callsite' 5:3 } } }"
                  "  2{ 1:12 2:7 65536{ 1:-2 2'x' 3:3 4:9 } }"
                  "  2{ 1:13 2:7 9999{ 1:5 } }"
                  "  11{ 1:65536 2{ 1'described' 2{ 1'n' 3:1 5:3 } 2{ 1's' 3:2 5:9 } 2{ 1'callsite' 3:3 5:4 }"
                  "                 2{ 1'callback' 3:4 5:4 } } } } }",
                  "10 2 7 sched_wakeup comm='a' pid=8 prio=-1 target_cpu=1\n"
                  "11 2 7 named n=-2 s='x' callsite='try_wake'\n"
                  "12 2 7 described n=-2 s='x' callsite='try_wake'\n"
                  "13 2 7 perfetto_event_9999 field_1=5\n");
}

static void test_typed_events(void)
{
    assert_events(
        "1{ 12{ 26{ 1:3 2'hrtimer_wakeup' } } 1{ 1:0"
        "  2{ 1:10 2:7 551{ 1:255 2:3 3:900 4:850 5:1 } } 2{ 1:11 2:7 553{ 1:255 2:910 3:3 } }"
        "  2{ 1:12 2:7 50{ 1:5 2:6 3:70 4:71 5:0 6:2 7:16 } } 2{ 1:13 2:7 59{ 1:16 2:3 4:8 5:-1 } }"
        "  2{ 1:14 2:7 16{ 1'gpu' 2:600 3:1 } } 2{ 1:15 2:7 341{ 1:2 2:-500 3:0 4'skin' } }"
        "  2{ 1:16 2:7 329{ 1:63 2:4 2:5 2:6 } } } }",
        "10 0 7 hrtimer_start hrtimer=0xff function='hrtimer_wakeup' expires=900 softexpires=850 mode=1\n"
        "11 0 7 hrtimer_expire_entry hrtimer=0xff now=910 function='hrtimer_wakeup'\n"
        "12 0 7 binder_transaction debug_id=5 target_node=6 to_proc=70 to_thread=71 reply=0 code=2 flags=16\n"
        "13 0 7 workqueue_queue_work work=0x10 function='hrtimer_wakeup' req_cpu=8 cpu=-1\n"
        "14 0 7 clock_set_rate name='gpu' state=600 cpu_id=1\n"
        "15 0 7 thermal_temperature id=2 temp=-500 temp_prev=0 thermal_zone='skin'\n"
        "16 0 7 sys_enter id=63 field_2=4 field_2_1=5 field_2_2=6\n");
}

static void test_compact(void)
{
    assert_events("1{ 1{ 1:0 4{ 5'a' 5'b' 1[100 50] 2[0 1] 3[7 8] 4[120 -1] 6[0 1]"
                  "             7[120] 8[8] 9[0] 10[-1] 11[1] 12[8] } } }"
                  "1{ 1{ 1:0 3:1 4{ 5'a' 1[300] 2[2] 3[7] 4[120] 6[0] } } }",
                  "100 0 -1 sched_switch prev_pid=-1 prev_state=0 next_comm='a' next_pid=7 next_prio=120\n"
                  "120 0 7 sched_waking comm='b' pid=8 prio=-1 target_cpu=0\n"
                  "150 0 7 sched_switch prev_comm='a' prev_pid=7 prev_prio=120 prev_state=1 next_comm='b' "
                  "next_pid=8 next_prio=-1\n"
                  "300 0 -1 sched_switch prev_pid=-1 prev_state=2 next_comm='a' next_pid=7 next_prio=120\n");
}

static void test_compressed(void)
{
    assert_events("1{ 50z{ " IDLE(0, 30) IDLE(1, 10) "} } 1{ 133s{ " IDLE(1, 20) "} }",
                  IDLE_LISTED(1, 10) IDLE_LISTED(1, 20) IDLE_LISTED(0, 30));
}

static void test_track_events(void)
{
    assert_events(
        "1{ 10:2 13:1 59{ 11{ 11:5 } } }"
        "1{ 10:2 13:2 8:10 11{ 9:1 10:1 3:1 4{ 1:1 4:-3 } 4{ 10'name' 17:1 } }"
        "   12{ 1{ 1:1 2'cat' } 2{ 1:1 2'work' } 3{ 1:1 2'CPU' } 29{ 1:1 2'text' } } }"
        "1{ 10:2 13:3 8:20 12{ 2{ 1:1 2'reused' } } 11{ 9:3 10:1 11:5 } }"
        "1{ 10:3 8:40 11{ 9:4 11:6 30:2 } } 1{ 10:3 8:50 11{ 9:4 11:6 30:3 } }"
        "1{ 60{ 1:5 4{ 1:70 2:71 5'thread' } } } 1{ 60{ 1:6 5:5 2'bytes' 8{ 4:10 5:1 } } }",
        "10 -1 71 track_event:begin track=0x5 parent_track=0x0 track_name='' name='work' category='cat' tid=71 "
        "pid=70 CPU=-3 debug.name='text'\n"
        "20 -1 71 track_event:instant track=0x5 parent_track=0x0 track_name='' name='reused' category='' "
        "tid=71 "
        "pid=70\n"
        "40 -1 71 track_event:counter track=0x6 parent_track=0x5 track_name='bytes' name='' category='' tid=71 "
        "pid=70 value=20\n"
        "50 -1 71 track_event:counter track=0x6 parent_track=0x5 track_name='bytes' name='' category='' tid=71 "
        "pid=70 value=50\n");
}

static void test_clocks(void)
{
    const TsStore *store =
        read_packets("1{ 6{ 1{ 1:3 2:100 } 1{ 1:6 2:1000 } } } 1{ 6{ 1{ 1:3 2:500 } 1{ 1:6 2:9000 } } }"
                     "1{ 10:2 13:1 59{ 58:64 } 6{ 1{ 1:3 2:200 } 1{ 1:64 2:7 3:1 4:10 } } }"
                     "1{ 10:2 8:1 11{ 9:3 } }"         /* a step of 10 ns from 1100 */
                     "1{ 10:2 8:5000 58:6 11{ 9:3 } }" /* absolute, and no step */
                     "1{ 10:2 8:2 60{ 1:1 } }"         /* a step, though no event */
                     "1{ 10:2 8:3 11{ 9:3 } }"
                     "1{ 10:3 8:400 58:3 11{ 9:3 } } 1{ 10:3 8:600 58:3 11{ 9:3 } }" /* around a suspend */
                     "1{ 1{ 1:0 5:3 6:50 7:20000 2{ 1:60 2:0 24{ 1:1 } } } }"
                     "1{ 10:3 8:1 58:9 11{ 9:3 } }");
    static const gint64 times[] = {1110, 1160, 1300, 5000, 9100, 20010};
    g_assert_cmpuint(store->n_events, ==, G_N_ELEMENTS(times));
    for (guint i = 0; i < store->n_events; i++)
        g_assert_cmpint(ts_store_slot(store, i)->time, ==, times[i]);
    assert_warns(store, "1 track event is left out");
}

static void test_dropped_state(void)
{
    const TsStore *store = read_packets("1{ 10:2 42:1 13:3 8:1 11{ 9:3 23'first' } }"
                                        "1{ 10:2 42:1 13:2 8:2 11{ 9:3 23'stale' } }"
                                        "1{ 10:2 13:3 8:3 11{ 9:3 23'fresh' } }");
    g_assert_cmpstr(list_events(store), ==,
                    "1 -1 -1 track_event:instant " ON_NO_TRACK "name='first' category='' tid=-1 pid=-1\n"
                    "3 -1 -1 track_event:instant " ON_NO_TRACK "name='fresh' category='' tid=-1 pid=-1\n");
    g_assert_cmpuint(g_strv_length((char **)store->warnings), ==, 2);
}

static void test_machine(void)
{
    const TsStore *store = read_packets("1{ 67{ 1{ 3:450 } 1{ 3:1024 } } } 1{ 2{ 1{ 1:70 3'/usr/bin/app' } } }"
                                        "1{ 98:2 1{ 1:9 2{ 1:5 24{ 1:1 } } } }" IDLE(0, 10));
    g_assert_cmpuint(store->n_cpus, ==, 2);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_CPU_CAPACITIES), ==, "450,1024");
    g_assert_cmpstr(store->task_notes[0].name, ==, "app");
    assert_warns(store, "several machines");
}

static void test_losses(void)
{
    static const char *const cases[][2] = {
        {IDLE(0, 10) "1{ 1{ 1:0 3:1 } }" IDLE(0, 30), "0 10-30 -1;"},
        {"1{ 34{ 1:1 2{ 1:0 3:5 } } }" IDLE(0, 10) "1{ 1{ 1:0 3:1 } }" IDLE(0,
                                                                            30) "1{ 34{ 1:2 2{ 1:0 3:12 } } }",
         "0 10-30 7;"},
        {IDLE(0, 10) IDLE(1, 20) "1{ 42:1 }" IDLE(0, 30) IDLE(1, 40), "0 10-30 -1;1 20-40 -1;"},
        {"1{ 42:1 }" IDLE(0, 10), ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(list_losses(read_packets(cases[i][0])), ==, cases[i][1]);
}

static void test_damaged_packets(void)
{
    static const char *const packets[] = {
        "1{ 1:5 }",
        "1{ 50'no zlib' }",
        "1{ 1{ 1:8192 } }",
        "1{ 1{ 2:5 } }",
        "1{ 1{ 2{ 1'no time' } } }",
        "1{ 1{ 2{ 13:1 } } }",
        "1{ 1{ 2{ 13{ 1'no number' } } } }",
        "1{ 1{ 2{ 4{ 1:5 } } } }",
        "1{ 1{ 2{ 327{ 2:1 } } } }",
        "1{ 1{ 4{ 1[5] } } }",
        "1{ 1{ 4{ 1[5] 2[0] 3[1] 4[1] 6[0] } } }",
        "1{ 50z{ 1{ 50z{ } } } }",
    };
    for (guint i = 0; i < G_N_ELEMENTS(packets); i++) {
        g_autofree char *notation = g_strconcat("1{ } 1{ }" IDLE(0, 10), packets[i], IDLE(0, 30), NULL);
        const TsStore *store = read_packets(notation);
        g_assert_cmpstr(list_events(store), ==, IDLE_LISTED(0, 10) IDLE_LISTED(0, 30));
        g_assert_cmpstr(list_losses(store), ==, "0 10-30 -1;");
        assert_warns(store, "1 damaged packet is left out, at byte 22.");
    }
}

static void test_cut_anywhere(void)
{
    const gsize whole = ts_test_encode(IDLE(0, 10) IDLE(1, 20))->len;
    const GString *bytes = ts_test_encode(IDLE(0, 10) IDLE(1, 20) IDLE(0, 30));
    for (gsize size = whole + 1; size < bytes->len; size++) {
        const TsStore *store = read_path(ts_test_file("trace", bytes->str, size));
        g_assert_cmpstr(list_events(store), ==, IDLE_LISTED(0, 10) IDLE_LISTED(1, 20));
        g_assert_cmpstr(list_losses(store), ==, "0 10-20 -1;1 20-20 -1;");
        assert_warns(store, "cut short in the packet that starts at byte 36.");
    }
}

static void test_packet_limit(void)
{
    g_autofree char *filler = g_strnfill(32 << 20, 'x');
    g_autofree char *notation = g_strconcat(IDLE(0, 10) "1{ 999'", filler, "' }", NULL);
    const GString *bytes = ts_test_encode(notation);
    assert_refused(ts_test_file("trace", bytes->str, bytes->len), "larger than 32 MiB");
}

#define CONFIG "1{ 33{ 2{ 1{ 100{ 1'power/cpu_idle' 1'ipi/ipi_raise' 1'irq/softirq_entry' 1'timer/*' } } } } } "
#define SERVICE(version) "1{ 45{ 4'Perfetto v" version " (N/A)' } } "
#define STATS "1{ 34{ 1:1 6'ipi/ipi_raise' 7'irq/softirq_entry' } } "

static void test_enabled_events(void)
{
    g_assert_cmpstr(ts_test_enabled(read_packets(CONFIG SERVICE("56.0") STATS)), ==, "cpu_idle");
    g_assert_cmpstr(ts_test_enabled(read_packets(CONFIG SERVICE("16.0") STATS)), ==, "");
    g_assert_cmpstr(ts_test_enabled(read_packets(CONFIG STATS)), ==, "");

    const TsStore *store = read_path(ts_test_fixture("perfetto/deflate.pftrace"));
    g_assert_cmpuint(ts_test_count(store, "cpu_frequency"), ==, 0);
    ts_assert_has_text(ts_test_enabled(store), "cpu_frequency");

    /* Its configuration asks for sched_switch, but ftrace never ran. */
    g_assert_cmpstr(ts_test_enabled(read_path(ts_test_fixture("sched-analyzer/app.perfetto-trace.xz"))), ==,
                    "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/perfetto/recordings", test_recordings);
    g_test_add_func("/perfetto/encodings", test_encodings);
    g_test_add_func("/perfetto/typed-events", test_typed_events);
    g_test_add_func("/perfetto/compact", test_compact);
    g_test_add_func("/perfetto/compressed", test_compressed);
    g_test_add_func("/perfetto/track-events", test_track_events);
    g_test_add_func("/perfetto/clocks", test_clocks);
    g_test_add_func("/perfetto/dropped-state", test_dropped_state);
    g_test_add_func("/perfetto/machine", test_machine);
    g_test_add_func("/perfetto/losses", test_losses);
    g_test_add_func("/perfetto/damaged-packets", test_damaged_packets);
    g_test_add_func("/perfetto/cut-anywhere", test_cut_anywhere);
    g_test_add_func("/perfetto/packet-limit", test_packet_limit);
    g_test_add_func("/perfetto/enabled-events", test_enabled_events);
    return g_test_run();
}
