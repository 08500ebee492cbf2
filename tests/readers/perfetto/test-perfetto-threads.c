/* Threads change nothing in what is read from a Perfetto trace. */
#include "readers/perfetto/perfetto-reader.h"
#include "readers/text/listing.h"
#include "wire.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    ONE_THREAD = 0, /* as a batch size */
    N_CPUS = 5,
    N_SEEDS = 6,
    N_PACKETS = 600,
};

typedef struct {
    GRand *random;
    GString *out; /* in the notation of wire.h */
    guint time;
} Script;

/* All that the store holds, in its own order. Freed when the test ends. */
static const char *read_in_batches(const GString *file, gsize batch_size)
{
    const int fd = memfd_create("store", MFD_CLOEXEC);
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(fd);
    g_assert_true(ts_read_perfetto((TsText){file->str, file->len}, batch_size, writer, NULL) &&
                  ts_store_writer_finish(writer, NULL));
    g_autoptr(TsStore) store = ts_store_open(fd, NULL);
    close(fd);

    GString *out = g_string_new(list_events(store));
    g_string_append(out, list_losses(store));
    for (guint i = 0; i < store->n_events; i++)
        g_string_append_printf(out, " %u", ts_store_slot(store, i)->class_id);
    for (guint i = 0; store->warnings[i]; i++)
        g_string_append_printf(out, "\n%s", store->warnings[i]);
    g_test_queue_free(out->str);
    return g_string_free(out, FALSE);
}

static const char *assert_batches_change_nothing(const char *notation)
{
    static const gsize sizes[] = {1, 300, 5000, TS_PERFETTO_BATCH_SIZE};
    const GString *file = ts_test_encode(notation);
    const char *expected = read_in_batches(file, ONE_THREAD);
    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++)
        g_assert_cmpstr(read_in_batches(file, sizes[i]), ==, expected);
    return expected;
}

static guint below(const Script *script, guint limit)
{
    return g_rand_int_range(script->random, 0, (gint32)limit);
}

static void add_sometimes(const Script *script, guint one_in, const char *text)
{
    if (below(script, one_in) == 0)
        g_string_append(script->out, text);
}

/* Times often repeat, so that the order of streams counts. */
static guint next_time(Script *script)
{
    return script->time += below(script, 3);
}

static void add_event(Script *script)
{
    static const char *const payloads[][2] = {
        {"4{ 1'a' 2:7 3:120 4:1 5'b' 7:100 6:", " }"},
        {"236{ 2'a' 3'renamed' 1:", " }"},
        {"13{ 2:1 1:", " }"},
        {"13{ 1:", " }"},
        {"18{ 1:7 2:", " }"},
        {"329{ 1:63 2:4 2:", " }"},
        {"327{ 1'named' 2{ 1'callsite' 5:", " } }"},
        {"70000{ 1:-1 2:", " }"},
        {"900", "{ 1:5 }"},
    };
    const char *const *payload = payloads[below(script, G_N_ELEMENTS(payloads))];
    g_string_append_printf(script->out, "2{ 1:%u ", next_time(script));
    add_sometimes(script, 2, "2:3 ");
    add_sometimes(script, 20, "5:8 ");
    g_string_append_printf(script->out, "%s%u%s } ", payload[0], below(script, 8), payload[1]);
}

static void add_bundle(Script *script)
{
    if (below(script, 5) == 0) {
        const guint iid = below(script, 8);
        g_string_append_printf(script->out, "12{ 26{ 1:%u 2'symbol%u' } } ", iid, below(script, 3));
    }
    g_string_append_printf(script->out, "1{ 1:%u ", below(script, N_CPUS));
    add_sometimes(script, 30, "3:1 ");
    add_sometimes(script, 100, "5:4 ");
    add_sometimes(script, 100, "8{ } ");
    add_sometimes(script, 200, "2{ 13{ 1'not a number' } } ");
    add_sometimes(script, 40, "11{ 1:70000 2{ 1'described' 2{ 1'n' 3:1 5:3 } 2{ 1'caller' 3:2 5:4 } } } ");
    add_sometimes(script, 80, "11{ 1:70000 2{ 1'described anew' } } ");
    const guint start = script->time;
    for (guint n = below(script, 6); n > 0; n--)
        add_event(script);
    g_string_append_printf(script->out,
                           "4{ 5'a' 5'b' 1[%u 1] 2[0 1] 3[1 %u] 4[120 100] 6[0 1] 7[%u] 8[2] 9[0] 10[9] 11[1] ",
                           start, below(script, 8), start + 1);
    add_sometimes(script, 2, "12[8] ");
    g_string_append(script->out, "} } ");
    script->time += 2;
}

static void add_track_event(Script *script)
{
    g_string_append_printf(script->out, "8:%u ", next_time(script));
    add_sometimes(script, 5, "12{ 2{ 1:1 2'work' } } ");
    add_sometimes(script, 5, "12{ 2{ 1:1 2'play' } } ");
    g_string_append_printf(script->out, "11{ 10:1 30:2 9:%u ", below(script, 5));
    g_string_append_printf(script->out, "11:%u ", below(script, 3));
    if (below(script, 4) == 0)
        g_string_append_printf(script->out, "4{ 10'note%u' 4:1 } ", below(script, 9));
    g_string_append(script->out, "} ");
}

static void add_packet(Script *script)
{
    g_string_append_printf(script->out, "1{ 10:%u ", below(script, 2));
    add_sometimes(script, 40, "13:1 ");
    add_sometimes(script, 60, "42:1 ");
    add_sometimes(script, 200, "60{ 1:2 2'sum' 4{ 1:70 2:71 } 8{ 5:1 } } ");
    if (below(script, 100) == 0)
        g_string_append_printf(script->out, "6{ 1{ 1:5 2:%u } 1{ 1:6 2:%u } } ", script->time,
                               script->time + 9);
    if (below(script, 4) == 0)
        add_track_event(script);
    else
        add_bundle(script);
    g_string_append(script->out, "} ");
}

static void test_random_traces(void)
{
    for (guint seed = 0; seed < N_SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) out = g_string_new(NULL);
        Script script = {.random = random, .out = out};
        for (guint i = 0; i < N_PACKETS; i++) {
            const gboolean is_compressed = below(&script, 20) == 0;
            if (is_compressed)
                g_string_append(out, i % 2 ? "1{ 50z{ " : "1{ 133s{ ");
            for (guint n = is_compressed ? below(&script, 10) : 1; n > 0; n--)
                add_packet(&script);
            g_string_append(out, is_compressed ? "} } " : "");
        }
        assert_batches_change_nothing(out->str);
    }
}

#define BLOCKED(cpu, time) "1{ 1:" #cpu " 2{ 1:" #time " 2:7 18{ 2:3 } } } "

static void test_symbols_are_those_of_their_time(void)
{
    ts_assert_has_text(
        assert_batches_change_nothing("1{ " BLOCKED(0, 1) "}"
                                                          "1{ 12{ 26{ 1:3 2'old' } } " BLOCKED(
                                                              1, 2) "}"
                                                                    "1{ 12{ 26{ 1:3 2'new' } } " BLOCKED(
                                                                        0, 3) "}"
                                                                              "1{ 13:1 " BLOCKED(1, 4) "}"),
        "1 0 7 sched_blocked_reason\n"
        "2 1 7 sched_blocked_reason caller='old'\n"
        "3 0 7 sched_blocked_reason caller='new'\n"
        "4 1 7 sched_blocked_reason\n");
}

/* One inflates to more than a batch allows, and the other has too many messages for it. */
static void test_packets_too_large_for_a_batch(void)
{
    g_autofree char *filler = g_strnfill(9 << 20, 'x');
    g_autoptr(GString) notation = g_string_new("1{ " BLOCKED(0, 1) "} ");
    g_string_append_printf(notation, "1{ 133s{ 1{ 999'%s' } 1{ " BLOCKED(1, 2) "} } } ", filler);
    g_string_append(notation, "1{ 133s{ 1{ " BLOCKED(0, 3) "} ");
    for (guint i = 0; i < 200000; i++)
        g_string_append(notation, "1{} ");
    g_string_append(notation, "} } 1{ " BLOCKED(1, 4) "}");

    const GString *file = ts_test_encode(notation->str);
    g_assert_cmpstr(read_in_batches(file, TS_PERFETTO_BATCH_SIZE), ==,
                    "1 0 7 sched_blocked_reason\n2 1 7 sched_blocked_reason\n"
                    "3 0 7 sched_blocked_reason\n4 1 7 sched_blocked_reason\n 0 0 0 0");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/perfetto-threads/random-traces", test_random_traces);
    g_test_add_func("/perfetto-threads/symbols-of-their-time", test_symbols_are_those_of_their_time);
    g_test_add_func("/perfetto-threads/too-large-for-a-batch", test_packets_too_large_for_a_batch);
    return g_test_run();
}
