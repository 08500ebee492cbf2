/* sched_param_ex: the decoding itself, and the two plugins that print with it. */
#include "params.h"
#include "support/programs.h"
#include "support/reports.h"

#include "base/paths.h"
#include "plugins/host/host.h"

#include <event-parse.h>

#define FORMAT                                                                \
    "name: cobalt_sched_setscheduler\nID: 1\nformat:\n"                       \
    "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"    \
    "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"              \
    "\tfield:pid_t pid;\toffset:8;\tsize:4;\tsigned:1;\n"                     \
    "\tfield:int policy;\toffset:12;\tsize:4;\tsigned:1;\n"                   \
    "\tfield:__data_loc char[] param_ex;\toffset:16;\tsize:4;\tsigned:0;\n\n" \
    "print fmt: \"pid=%d\", REC->pid\n"
#define PAYLOAD_OFFSET 20

static GByteArray *bytes_of(const char *hex)
{
    GByteArray *bytes = g_byte_array_new();
    for (; *hex; hex += 2)
        g_byte_array_append(bytes, &(guint8){g_ascii_xdigit_value(hex[0]) << 4 | g_ascii_xdigit_value(hex[1])},
                            1);
    return bytes;
}

/* The locator claims `claimed` bytes, whatever the record holds. */
static char *print_with_libtraceevent(guint32 policy, const GByteArray *payload, guint32 claimed,
                                      gboolean is_big)
{
    g_autofree char *folder = ts_private_path("plugins/cobalt");
    struct tep_handle *tep = tep_alloc();
    tep_set_flag(tep, TEP_DISABLE_SYS_PLUGINS);
    tep_add_plugin_path(tep, folder, TEP_PLUGIN_FIRST);
    struct tep_plugin_list *plugins = tep_load_plugins(tep);
    tep_set_file_bigendian(tep, is_big ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    g_assert_cmpint(tep_parse_event(tep, FORMAT, strlen(FORMAT), "cobalt_posix"), ==, 0);

    guint32 words[] = {is_big ? 1 << 16 : 1, 7, 7, policy, claimed << 16 | PAYLOAD_OFFSET};
    for (guint i = 0; i < G_N_ELEMENTS(words); i++)
        words[i] = is_big ? GUINT32_TO_BE(words[i]) : GUINT32_TO_LE(words[i]);
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)words, sizeof words);
    g_byte_array_append(bytes, payload->data, payload->len);
    struct tep_record record = {.data = bytes->data, .size = bytes->len};
    struct trace_seq out;
    trace_seq_init(&out);
    tep_print_event(tep, &out, &record, "%s", TEP_PRINT_INFO);
    char *printed = g_strndup(out.buffer, out.len);
    trace_seq_destroy(&out);
    tep_unload_plugins(plugins, tep);
    tep_free(tep);
    return printed;
}

static void check_vector(JsonArray *vectors, guint index, JsonNode *node, gpointer data)
{
    static const char *const keys[OOB_N_PARAMS] = {"priority", "low_priority", "budget_ns", "period_ns",
                                                   "max_repl", "partition",    "group",     "rr_quantum_ns"};
    JsonObject *vector = json_node_get_object(node);
    JsonObject *expected = json_object_get_object_member(vector, "param");
    const gboolean is_big = g_str_equal(ts_test_string(vector, "endian"), "big");
    g_autoptr(GByteArray) payload = bytes_of(ts_test_string(vector, "hex"));
    g_autofree guint8 *exact = g_memdup2(payload->data, payload->len);
    const OobParams params = oob_params_decode(ts_test_int(vector, "policy"), exact, payload->len, is_big);
    g_assert_cmpint(params.is_decoded, ==, expected != NULL);

    g_autofree char *printed = print_with_libtraceevent(params.policy, payload, payload->len, is_big);
    const char *body = strchr(printed, '{');
    g_assert_true(g_str_has_prefix(printed, "pid=7 policy="));
    const OobParams read = oob_params_parse(params.policy, body, strlen(body));
    for (guint i = 0; i < OOB_N_PARAMS; i++) {
        g_assert_cmpint(params.values[i], ==,
                        expected ? json_object_get_int_member_with_default(expected, keys[i], OOB_NO_VALUE)
                                 : OOB_NO_VALUE);
        g_assert_cmpint(read.values[i], ==, params.values[i]);
    }
}

static void test_vectors(void)
{
    JsonArray *vectors = json_object_get_array_member(
        ts_test_parse(ts_test_contents(ts_test_fixture("cobalt/param-vectors.json"))), "vectors");
    g_assert_cmpuint(json_array_get_length(vectors), ==, 31);
    json_array_foreach_element(vectors, check_vector, NULL);
}

static void test_unknown_and_short(void)
{
    g_autoptr(GByteArray) payload = bytes_of("05000000000000000000000000000000000000000000000000000000");
    g_autofree char *unknown = print_with_libtraceevent(99, payload, payload->len, FALSE);
    g_assert_cmpstr(unknown, ==, "pid=7 policy=unknown(99) param={ priority=5 }");
    g_autofree char *cut = print_with_libtraceevent(COBALT_POLICY_SPORADIC, payload, 56, FALSE);
    g_assert_cmpstr(cut, ==, "pid=7 policy=sporadic param={ undecodable: 28 bytes }");
}

/* Each of the kernel's own texts follows in turn, but for the quantum, which the kernel leaves out. */
static void check_against_kernel(const char *listing)
{
    g_autoptr(GRegex) quantum = g_regex_new(", quantum=\\(\\d+\\.\\d{9}\\)", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(quantum, listing, -1, 0, "", 0, NULL);
    JsonArray *events = json_object_get_array_member(
        ts_test_parse(ts_test_contents(ts_test_fixture("cobalt/workload.json"))), "sched_param_events");
    const char *rest = plain;
    for (guint i = 0; i < json_array_get_length(events); i++) {
        rest = strstr(rest + 1, ts_test_string(json_array_get_object_element(events, i), "kernel_text"));
        g_assert_nonnull(rest);
    }
    ts_assert_has_text(listing, "policy=rr param={ priority=30, quantum=(0.001500000) }");
    g_assert_null(strstr(listing, "FAILED TO PARSE"));
}

static void test_events(void)
{
    check_against_kernel(ts_test_run("events", ts_test_fixture("cobalt/workload.dat"), NULL)->out);
}

static void test_trace_cmd(void)
{
#if defined(__SANITIZE_ADDRESS__)
    g_test_skip("trace-cmd cannot load a plugin that is built with sanitizers");
    return;
#endif
    g_autofree char *program = g_find_program_in_path("trace-cmd");
    if (!program) {
        g_test_skip("trace-cmd is not installed");
        return;
    }
    g_autofree char *folder = ts_private_path("plugins/cobalt");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TRACEEVENT_PLUGIN_DIR", folder, TRUE);
    const char *argv[] = {program, "report", ts_test_fixture("cobalt/workload.dat"), NULL};
    g_autofree char *listing = NULL;
    g_assert_true(g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               &listing, NULL, NULL, NULL));
    check_against_kernel(listing);

    JsonObject *rows = ts_test_where(ts_test_report(ts_test_load_text(listing), "cobalt-params"), "policy=rr");
    g_assert_cmpint(ts_test_int(ts_test_row_at(rows, 0), "rr_quantum_ns"), ==, 1500000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ts_plugins_load(NULL);
    g_test_add_func("/params/vectors", test_vectors);
    g_test_add_func("/params/unknown-and-short", test_unknown_and_short);
    g_test_add_func("/params/events", test_events);
    g_test_add_func("/params/trace-cmd", test_trace_cmd);
    return g_test_run();
}
