/* The stream, its receiver and `timeslice record --ssh`, against a scripted recorder. */
#include "record/frames.h"
#include "record/launch.h"
#include "record/receiver.h"
#include "record/request-frame.h"
#include "stand-ins.h"
#include "support/programs.h"

#define WHOLE_EVENTS 40
#define EVENTS_IN_PACKET 10

/* The receiver. */

typedef struct {
    TsRecordDestination destination;
    GString *log;
} Logger;

static gboolean log_append(TsRecordDestination *destination, const char *file, const void *bytes, gsize size,
                           GError **error)
{
    g_string_append_printf(((Logger *)destination)->log, "%s:%.*s ", file, (int)size, (const char *)bytes);
    return TRUE;
}

static void log_progress(TsRecordDestination *destination, const TsRecordProgress *progress)
{
    g_string_append_printf(((Logger *)destination)->log, "events:%" G_GUINT64_FORMAT " ", progress->events);
}

static void log_warning(TsRecordDestination *destination, const char *message)
{
    g_string_append_printf(((Logger *)destination)->log, "warning:%s ", message);
}

static GString *new_stream(void)
{
    GString *stream = g_string_new("Welcome to " TS_GREETING "\n");
    g_string_append_len(stream, TS_GREETING, sizeof TS_GREETING);
    return g_string_append_c(stream, TS_STREAM_VERSION);
}

static void add_frame(GString *stream, TsFrameKind kind, const void *body, gsize size)
{
    const TsFrameHeader header = ts_frame_header(kind, size);
    g_string_append_len(g_string_append_len(stream, (const char *)&header, sizeof header), body, size);
}

static void add_file(GString *stream, const char *name, const char *text)
{
    g_autofree char *body = g_strconcat(name, " ", text, NULL);
    body[strlen(name)] = '\0';
    add_frame(stream, TS_FRAME_APPEND, body, strlen(name) + 1 + strlen(text));
}

static void add_progress(GString *stream, guint8 state, guint64 events)
{
    const TsProgressFrame frame = {.state = state, .events = GUINT64_TO_LE(events)};
    add_frame(stream, TS_FRAME_PROGRESS, &frame, sizeof frame);
}

/* What the destination is told, and then the error. Freed when the test ends. */
static const char *receive(const GString *stream, gsize step)
{
    Logger logger = {{.append = log_append, .progress = log_progress, .warn = log_warning}, g_string_new(NULL)};
    g_auto(TsReceiver) receiver;
    ts_receiver_init(&receiver, &logger.destination);
    g_autoptr(GError) error = NULL;
    for (gsize at = 0; at < stream->len && !error; at += step)
        ts_receiver_feed(&receiver, stream->str + at, MIN(step, stream->len - at), &error);
    g_string_append(logger.log, error ? error->message : receiver.is_finished ? "whole" : "cut");
    g_test_queue_free(logger.log->str);
    return g_string_free(logger.log, FALSE);
}

static GString *new_whole_stream(void)
{
    GString *stream = new_stream();
    add_file(stream, "metadata", "m");
    add_frame(stream, TS_FRAME_WARNING, "\033[2J", 4);
    add_file(stream, "cpu0", "first");
    add_file(stream, "cpu10", "second");
    add_progress(stream, TS_RECORDING_FINISHED, 7);
    return stream;
}

#define WHOLE_LOG "metadata:m warning:\\x1b[2J cpu0:first cpu10:second events:7 whole"

static void test_chunks_of_any_size(void)
{
    g_autoptr(GString) stream = g_string_append(new_whole_stream(), "A logout script speaks");
    for (gsize step = 1; step <= stream->len; step++)
        g_assert_cmpstr(receive(stream, step), ==, WHOLE_LOG);
}

static void test_only_whole_frames_pass(void)
{
    g_autoptr(GString) stream = new_whole_stream();
    while (stream->len > 0) {
        g_autoptr(GString) log = g_string_new(receive(g_string_truncate(stream, stream->len - 1), 5));
        g_assert_true(g_str_has_suffix(log->str, "cut"));
        g_assert_true(g_str_has_prefix(WHOLE_LOG, g_string_truncate(log, log->len - strlen("cut"))->str));
    }
}

static void test_only_a_trace_s_names_pass(void)
{
    const char *names[] = {"../cpu0", "/tmp/cpu0", "cpu0/x", ".profile", "",        "cpu",
                           "cpu01",   "cpu-1",     "cpu+1",  "cpu99999", "metadata"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) stream = new_stream();
        add_file(stream, "metadata", "m");
        add_file(stream, names[i], "x");
        g_assert_cmpstr(receive(stream, 64), ==, "metadata:m What the recorder sent is damaged.");
    }
}

static void assert_damaged(GString *stream)
{
    g_assert_cmpstr(receive(stream, 64), ==, "What the recorder sent is damaged.");
    g_string_free(stream, TRUE);
}

static void test_damaged_frames(void)
{
    GString *stream;
    add_file(stream = new_stream(), "cpu0", "before the metadata");
    assert_damaged(stream);
    add_frame(stream = new_stream(), TS_FRAME_APPEND, "metadata", strlen("metadata"));
    assert_damaged(stream);
    add_frame(stream = new_stream(), TS_FRAME_PROGRESS, "short", strlen("short"));
    assert_damaged(stream);
    add_progress(stream = new_stream(), TS_RECORDING_FINISHED, 1);
    assert_damaged(stream);
    add_progress(stream = new_stream(), 200, 1);
    assert_damaged(stream);
    add_progress(stream = new_stream(), TS_RECORDING_RUNS, G_MAXUINT64);
    assert_damaged(stream);
    assert_damaged(g_string_append(new_stream(), "A\xff\xff\xff\xff"));
    add_frame(stream = new_stream(), TS_FRAME_REQUEST, "", 0);
    assert_damaged(stream);
}

static void test_strangers(void)
{
    g_autoptr(GString) newer = new_stream();
    newer->str[newer->len - 1]++;
    ts_assert_has_text(receive(newer, 1), "another version");
    g_autofree char *chatter = g_strnfill(2 << 20, 'y');
    g_autoptr(GString) endless = g_string_new(chatter);
    ts_assert_has_text(receive(endless, 1 << 16), "other than the recorder");
}

/* The request. */

static TsRecordRequest *read_request(const void *bytes, gsize size, GError **error)
{
    g_autoptr(GInputStream) input = g_memory_input_stream_new_from_data(bytes, size, NULL);
    return ts_request_frame_read(input, error);
}

static void test_request_names_no_place(void)
{
    const char *words[] = {"a--output=/etc/x", "a--ssh=host"};
    for (guint i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(GString) frame = g_string_new(NULL);
        add_frame(frame, TS_FRAME_REQUEST, words[i], strlen(words[i]) + 1);
        g_autoptr(GError) error = NULL;
        g_assert_null(read_request(frame->str, frame->len, &error));
        ts_assert_has_text(error->message, "neither a folder nor a host");
    }
}

static void test_cut_request_runs_nothing(void)
{
    g_autoptr(TsRecordRequest) request =
        ts_record_request_parse((const char *[]){"-o", "x", "--", "rm", "a/b", NULL}, NULL);
    g_autoptr(GByteArray) frame = ts_request_frame_new(request);
    for (gsize size = 0; size < frame->len; size++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(read_request(frame->data, size, &error));
        g_assert_cmpint(error != NULL, ==, size > 0);
    }
    g_autoptr(TsRecordRequest) whole = read_request(frame->data, frame->len, NULL);
    g_assert_cmpstrv(whole->command, request->command);
}

/* The command. */

static gint64 count_events(const char *trace)
{
    return json_object_get_int_member(ts_test_json(ts_test_run("info", trace, "--json", NULL)), "events");
}

static const char *new_trace_path(void)
{
    char *path = g_build_filename(ts_test_folder(), "trace", NULL);
    g_test_queue_free(path);
    return path;
}

static void test_request_travels_as_data(void)
{
    const char *trace = new_trace_path();
    stand_ins_play("");
    const TsTestRun *run = ts_test_run("record", "-o", trace, "--ssh", "me@board", "--comm", "$(a) *", "--",
                                       "-x", "it's; `b`", "", NULL);
    g_assert_cmpint(run->status, ==, 0);
    g_assert_cmpstr(run->out, ==, "");
    ts_assert_has_text(run->err, "Output of -x\n");
    g_assert_cmpint(count_events(trace), ==, WHOLE_EVENTS);
    g_assert_cmpstr(stand_ins_read("request"), ==,
                    "--comm=$(a) *\n--\n-x\nit's; `b`\n\nin any folder\nwith no environment\n");

    const char *arguments = stand_ins_read("arguments");
    ts_assert_has_text(arguments, "\n--\nme@board\nexec sh -c '");
    ts_test_run("record", "-o", new_trace_path(), "--ssh", "me@board", "--duration", "1s", NULL);
    g_assert_cmpstr(stand_ins_read("arguments"), ==, arguments);
}

static void test_hosts(void)
{
    const char *good[] = {"board", "root@board.lan", "ssh://me@board:2222", "fe80::1%eth0", "ssh://[::1]:22"};
    const char *bad[] = {"", "-oProxyCommand=x", "me@-x", "ssh://-x", "a b", "a;b", "$(a)", "`a`", "a\n", "a'"};
    for (guint i = 0; i < G_N_ELEMENTS(good); i++)
        g_assert_true(ts_launch_check_host(good[i], NULL));
    for (guint i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(ts_launch_check_host(bad[i], NULL));
    ts_assert_fails(ts_test_run("record", "-o", new_trace_path(), "--ssh=-V", NULL), 2, "“-V” is no host");
}

static void test_failures_name_their_remedy(void)
{
    const char *cases[][2] = {{"exit-255", "could not log in to board"},
                              {"exit-127", "-Dviewer=false"},
                              {"exit-77", "NOPASSWD"},
                              {"exit-2", "too old"},
                              {"exit-0", "ssh ended before"}};
    const char *trace = new_trace_path();
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        stand_ins_play(cases[i][0]);
        ts_assert_fails(ts_test_run("record", "-o", trace, "--ssh", "board", NULL), 1, cases[i][1]);
        g_assert_false(g_file_test(trace, G_FILE_TEST_EXISTS));
    }
}

static void test_cut_leaves_a_trace_that_is_not_overwritten(void)
{
    const char *trace = new_trace_path();
    stand_ins_play("ring");
    ts_assert_fails(ts_test_run("record", "-o", trace, "--ssh", "board", "--last", "1s", NULL), 1,
                    "there is no trace");
    g_assert_false(g_file_test(trace, G_FILE_TEST_EXISTS));
    stand_ins_play("cut");
    ts_assert_fails(ts_test_run("record", "-o", trace, "--ssh", "board", NULL), 1, "What had arrived is kept");
    stand_ins_play("");
    ts_assert_fails(ts_test_run("record", "-o", trace, "--ssh", "board", NULL), 1, "already exists");
    g_assert_cmpint(count_events(trace), ==, 2 * EVENTS_IN_PACKET);
}

/* Interrupts the whole process group, as a terminal does, after each of the `cues` has been printed. */
static const TsTestRun *interrupt_after(const char *folder, const char *cues)
{
    g_autofree char *script = g_strdup_printf(
        "setsid env --default-signal=INT timeslice record -o trace --ssh board 2>err & "
        "for cue in %s; do until grep -qs $cue err || ! kill -0 $!; do sleep 0.1; done; kill -INT -$!; done; "
        "wait $!; status=$?; cat err >&2; exit $status",
        cues);
    return ts_test_shell(folder, script);
}

static void test_interrupt_fetches_the_rest(void)
{
    stand_ins_play("");
    const TsTestRun *run = interrupt_after(ts_test_folder(), "Recording");
    ts_assert_has_text(run->err, "Events written to “trace”: 40");
    g_assert_cmpint(run->status, ==, 0);
}

static void test_later_interrupt_gives_up(void)
{
    stand_ins_play("stuck");
    ts_assert_fails(interrupt_after(ts_test_folder(), "Recording Fetching"), 1,
                    "not waited for. What had arrived");
}

int main(int argc, char **argv)
{
    stand_ins_install();
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/receiver/chunks", test_chunks_of_any_size);
    g_test_add_func("/receiver/cut", test_only_whole_frames_pass);
    g_test_add_func("/receiver/names", test_only_a_trace_s_names_pass);
    g_test_add_func("/receiver/damage", test_damaged_frames);
    g_test_add_func("/receiver/strangers", test_strangers);
    g_test_add_func("/request/no-place", test_request_names_no_place);
    g_test_add_func("/request/cut", test_cut_request_runs_nothing);
    g_test_add_func("/ssh/data", test_request_travels_as_data);
    g_test_add_func("/ssh/hosts", test_hosts);
    g_test_add_func("/ssh/remedies", test_failures_name_their_remedy);
    g_test_add_func("/ssh/cut", test_cut_leaves_a_trace_that_is_not_overwritten);
    g_test_add_func("/ssh/interrupt", test_interrupt_fetches_the_rest);
    g_test_add_func("/ssh/give-up", test_later_interrupt_gives_up);
    return ts_test_run_with_own_cache();
}
