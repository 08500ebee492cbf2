/* Damage that ends the process in which libbabeltrace2 runs, so these go through the command line. */
#include "support/programs.h"

#include <sys/resource.h>

enum {
    N_PACKETS = 3, /* of each of two CPUs, with one event each */
    BAD_PACKET = 2,
};

typedef struct __attribute__((packed)) {
    guint32 magic;
    guint64 content_bits;
    guint64 packet_bits;
    guint32 cpu;
    guint64 begin;
    guint64 end;
    guint64 time;
    guint32 n_items;
    guint8 item;
} Packet;

static const char metadata[] =
    "/* CTF 1.8 */\n"
    "typealias integer { size = 32; align = 8; } := u32; typealias integer { size = 64; align = 8; } := u64;\n"
    "trace { major = 1; minor = 8; byte_order = %s; packet.header := struct { u32 magic; }; };\n"
    "clock { name = c; freq = 1000000000; };\n"
    "typealias integer { size = 64; align = 8; map = clock.c.value; } := time;\n"
    "stream { event.header := struct { time timestamp; };\n"
    "  packet.context := struct { u64 content_size; u64 packet_size; u32 cpu_id;\n"
    "                             time timestamp_begin; time timestamp_end; }; };\n"
    "event { name = \"list\"; fields := struct { u32 n; integer { size = 8; } items[n]; }; };\n";

static Packet sound_packet(guint cpu, guint index)
{
    return (Packet){0xc1fc1fc1, sizeof(Packet) * 8, sizeof(Packet) * 8, cpu, index, index, index, 1};
}

/* Returns a trace folder in which `bad` is the last packet of CPU 1. */
static const char *write_trace(Packet bad)
{
    g_autofree char *text = g_strdup_printf(metadata, G_BYTE_ORDER == G_BIG_ENDIAN ? "be" : "le");
    char *folder = g_path_get_dirname(ts_test_file("metadata", text, -1));

    g_test_queue_free(folder);
    for (guint cpu = 0; cpu < 2; cpu++) {
        g_autofree char *path = g_strdup_printf("%s/cpu%u", folder, cpu);
        Packet packets[N_PACKETS];
        for (guint i = 0; i < N_PACKETS; i++)
            packets[i] = cpu == 1 && i == BAD_PACKET ? bad : sound_packet(cpu, i);
        g_assert_true(g_file_set_contents(path, (const char *)packets, sizeof packets, NULL));
    }
    return folder;
}

static void assert_rest_is_kept(const TsTestRun *run)
{
    g_autofree char *warning =
        g_strdup_printf("“cpu1” is cut short or damaged after byte %zu.", BAD_PACKET * sizeof(Packet));
    g_assert_cmpint(ts_test_int(ts_test_json(run), "events"), ==, N_PACKETS + BAD_PACKET);
    ts_assert_has_text(run->err, warning);
}

static const char *write_negative_size(void)
{
    Packet bad = sound_packet(1, BAD_PACKET);
    bad.packet_bits = bad.content_bits = (guint64)-64;
    return write_trace(bad);
}

static void test_negative_size(void)
{
    assert_rest_is_kept(ts_test_run("info", "--json", write_negative_size(), NULL));
}

static void test_negative_size_in_pipe(void)
{
    g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "../src/timeslice", NULL);
    const char *const command[] = {
        "sh", "-c", "tar -C \"$1\" -c . | \"$0\" info --json -", program, write_negative_size(), NULL};
    TsTestRun run;

    g_assert_true(g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &run.out,
                               &run.err, &run.status, NULL));
    g_test_queue_free(run.out);
    g_test_queue_free(run.err);
    assert_rest_is_kept(&run);
}

static void test_huge_sequence(void)
{
    Packet bad = sound_packet(1, BAD_PACKET);
    struct rusage usage;

    bad.n_items = 1 << 28;
    const TsTestRun *run = ts_test_run("info", "--json", write_trace(bad), NULL);
    assert_rest_is_kept(run);
    ts_assert_has_text(run->err, "more than 1 GiB");
    getrusage(RUSAGE_CHILDREN, &usage);
    g_assert_cmpint(usage.ru_maxrss, <, 1536 << 10);
}

int main(int argc, char **argv)
{
    /* So that running out of memory ends a sanitized helper as it ends any other. */
    g_setenv("ASAN_OPTIONS", "abort_on_error=1", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ctf/limits/negative-size", test_negative_size);
    g_test_add_func("/ctf/limits/negative-size-in-pipe", test_negative_size_in_pipe);
    g_test_add_func("/ctf/limits/huge-sequence", test_huge_sequence);
    return g_test_run();
}
