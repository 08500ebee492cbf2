#include "traces.h"

#include <unistd.h>

enum {
    N_PACKETS = 6, /* of each of two CPUs */
    EVENTS_PER_PACKET = 4,
    PACKET_NS = 100 * 1000 * 1000,
    ALL_EVENTS = 2 * N_PACKETS * EVENTS_PER_PACKET,
};

typedef struct __attribute__((packed)) {
    guint32 magic;
    guint32 stream_id;
    guint64 begin;
    guint64 end;
    guint32 content_bits;
    guint32 packet_bits;
    guint32 discarded;
    guint32 cpu;
    struct __attribute__((packed)) {
        guint32 id;
        guint64 time;
    } events[EVENTS_PER_PACKET];
} Packet;

static const char metadata[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 32; align = 8; signed = false; } := u32;\n"
    "trace { major = 1; minor = 8; byte_order = %s; packet.header := struct { u32 magic; u32 stream_id; }; };\n"
    "clock { name = c; freq = 1000000000; };\n"
    "typealias integer { size = 64; align = 8; signed = false; map = clock.c.value; } := time;\n"
    "stream { id = 0; event.header := struct { u32 id; time timestamp; };\n"
    "  packet.context := struct { time timestamp_begin; time timestamp_end; u32 content_size; u32 "
    "packet_size;\n"
    "                             u32 events_discarded; u32 cpu_id; }; };\n"
    "event { name = \"tick\"; id = 0; stream_id = 0; };\n";

static gint64 time_of(guint packet, guint event)
{
    return (gint64)(packet + 1) * PACKET_NS + event;
}

static Packet *new_packets(guint cpu)
{
    Packet *packets = g_new(Packet, N_PACKETS);
    g_test_queue_free(packets);
    for (guint i = 0; i < N_PACKETS; i++) {
        packets[i] = (Packet){0xc1fc1fc1,
                              0,
                              time_of(i, 0),
                              time_of(i, EVENTS_PER_PACKET),
                              sizeof(Packet) * 8,
                              sizeof(Packet) * 8,
                              0,
                              cpu};
        for (guint event = 0; event < EVENTS_PER_PACKET; event++)
            packets[i].events[event].time = time_of(i, event);
    }
    return packets;
}

/* Reads a trace whose CPU 0 is whole and whose CPU 1 is these bytes. */
static const TsStore *read_in(const char *folder, const Packet *packets, gsize size)
{
    g_autofree char *text = g_strdup_printf(metadata, G_BYTE_ORDER == G_BIG_ENDIAN ? "be" : "le");

    ts_test_ctf_put(folder, "metadata", text, -1);
    ts_test_ctf_put(folder, "cpu0", new_packets(0), N_PACKETS * sizeof(Packet));
    ts_test_ctf_put(folder, "cpu1", packets, size);
    return ts_test_ctf_read(folder);
}

static const TsStore *read_with(const Packet *packets, gsize size)
{
    return read_in(ts_test_folder(), packets, size);
}

static void assert_loss(const TsStore *store, gint64 begin, gint64 end, gint64 count)
{
    const TsLoss loss = {begin, end, count, 1};
    g_assert_cmpmem(store->losses, store->n_losses * sizeof loss, &loss, sizeof loss);
}

static void assert_ends_after(const TsStore *store, guint n_packets)
{
    g_autofree char *warning =
        g_strdup_printf("“cpu1” is cut short or damaged after byte %zu.", n_packets * sizeof(Packet));

    g_assert_cmpuint(store->n_events, ==, (N_PACKETS + n_packets) * EVENTS_PER_PACKET);
    g_assert_nonnull(strstr(store->warnings[0], warning));
    assert_loss(store, time_of(n_packets - 1, EVENTS_PER_PACKET - 1), store->last_time, TS_UNKNOWN_COUNT);
}

static void test_cut_short(void)
{
    static const gsize remainders[] = {1, 3, 4, 20, sizeof(Packet) - 1};

    for (guint n_packets = 1; n_packets < N_PACKETS; n_packets++)
        for (guint i = 0; i < G_N_ELEMENTS(remainders); i++)
            assert_ends_after(read_with(new_packets(1), n_packets * sizeof(Packet) + remainders[i]), n_packets);
}

static void test_cut_between_packets(void)
{
    struct {
        guint32 header[4];
        guint64 entries[N_PACKETS][7];
    } index = {{GUINT32_TO_BE(0xc1f1dcc1), GUINT32_TO_BE(1), 0, GUINT32_TO_BE(sizeof index.entries[0])}};
    const char *folder = ts_test_folder();

    for (guint i = 0; i < N_PACKETS; i++) {
        const guint64 entry[] = {i * sizeof(Packet), sizeof(Packet) * 8, sizeof(Packet) * 8, time_of(i, 0),
                                 time_of(i, EVENTS_PER_PACKET)};
        for (guint column = 0; column < G_N_ELEMENTS(entry); column++)
            index.entries[i][column] = GUINT64_TO_BE(entry[column]);
    }
    ts_test_ctf_put(folder, "index/cpu1.idx", &index, sizeof index);
    for (guint n_packets = 1; n_packets < N_PACKETS; n_packets++)
        assert_ends_after(read_in(folder, new_packets(1), n_packets * sizeof(Packet)), n_packets);
    g_assert_null(read_in(folder, new_packets(1), N_PACKETS * sizeof(Packet))->warnings[0]);
}

static void test_bad_header(void)
{
    for (guint bad = 1; bad < N_PACKETS; bad++) {
        Packet *packets = new_packets(1);
        packets[bad].stream_id = 9;
        assert_ends_after(read_with(packets, N_PACKETS * sizeof(Packet)), bad);
    }
}

static void test_bad_event(void)
{
    Packet *packets = new_packets(1);
    packets[2].events[1].id = 9;
    const TsStore *store = read_with(packets, N_PACKETS * sizeof(Packet));

    g_assert_cmpuint(store->n_events, >=, (N_PACKETS + 2) * EVENTS_PER_PACKET);
    g_assert_nonnull(strstr(store->warnings[0], "“cpu1” is damaged after"));
    g_assert_cmpuint(store->n_losses, ==, 1);
    g_assert_cmpint(store->losses[0].end, ==, store->last_time);
}

static void test_bad_cpu(void)
{
    Packet *packets = new_packets(1);
    packets[2].cpu = G_MAXUINT32;
    const TsStore *store = read_with(packets, N_PACKETS * sizeof(Packet));

    g_assert_cmpuint(store->n_events, ==, ALL_EVENTS - EVENTS_PER_PACKET);
    g_assert_cmpuint(store->n_cpus, ==, 2);
    g_assert_nonnull(strstr(store->warnings[0], "“cpu1” has damaged packets"));
    assert_loss(store, time_of(1, EVENTS_PER_PACKET - 1), time_of(3, 0), TS_UNKNOWN_COUNT);
}

static void test_discarded(void)
{
    Packet *packets = new_packets(1);
    for (guint i = 3; i < N_PACKETS; i++)
        packets[i].discarded = 17;
    const TsStore *store = read_with(packets, N_PACKETS * sizeof(Packet));

    g_assert_cmpuint(store->n_events, ==, ALL_EVENTS);
    assert_loss(store, time_of(2, EVENTS_PER_PACKET), time_of(3, EVENTS_PER_PACKET), 17);
}

static void test_stray_file(void)
{
    const char *trace = ts_test_ctf_copy(ts_test_folder(), "kernel");
    ts_test_ctf_put(trace, "notes.txt", "Recorded on the test board, under load.\n", -1);
    const TsStore *store = ts_test_ctf_read(trace);

    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS);
    g_assert_nonnull(strstr(store->warnings[0], "“notes.txt”"));
    g_assert_cmpuint(store->n_losses, ==, 0);
}

static void test_bad_metadata(void)
{
    const char *top = ts_test_folder();
    const char *trace = ts_test_ctf_copy(top, "bad");

    g_assert_cmpint(truncate(ts_test_ctf_path(trace, "metadata"), 5000), ==, 0);
    ts_test_ctf_assert_refused(trace, "metadata is cut short");
    ts_test_ctf_put(trace, "metadata", "", 0);
    ts_test_ctf_assert_refused(trace, "metadata is empty");
    ts_test_ctf_put(trace, "metadata", "trace { major = 0; minor = 1; };", -1);
    ts_test_ctf_assert_refused(trace, "CTF version 0.1");
    ts_test_ctf_put(trace, "metadata", "/* CTF 1.8 */ trace {", -1);
    ts_test_ctf_assert_refused(trace, "metadata is cut short or damaged");

    ts_test_ctf_copy(top, "good");
    const TsStore *store = ts_test_ctf_read(top);
    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS);
    g_assert_nonnull(strstr(store->warnings[0], "“bad” is left out"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ctf/damage/cut-short", test_cut_short);
    g_test_add_func("/ctf/damage/cut-between-packets", test_cut_between_packets);
    g_test_add_func("/ctf/damage/header", test_bad_header);
    g_test_add_func("/ctf/damage/event", test_bad_event);
    g_test_add_func("/ctf/damage/cpu", test_bad_cpu);
    g_test_add_func("/ctf/damage/discarded", test_discarded);
    g_test_add_func("/ctf/damage/stray-file", test_stray_file);
    g_test_add_func("/ctf/damage/metadata", test_bad_metadata);
    return g_test_run();
}
