/* Stands in for `timeslice-record --stream`, and sends a made-up trace of two CPUs. It notes its request in the
 * file $STAND_INS/request, a line for each word. $SCRIPT says how it goes on after the first packets:
 *
 *   (empty)  It finishes at once if a duration or a command was asked for, and otherwise when it is stopped.
 *   lossy    The same, with lost events and a warning.
 *   cut      It ends without a word.
 *   ring     It ends without a word, and has sent no packet.
 *   stuck    It never finishes. */
#include "base/units.h"
#include "ctf-writer/ctf-metadata.h"
#include "ctf-writer/ctf-stream.h"
#include "record/request-frame.h"
#include "record/stream-destination.h"

#include <gio/gunixinputstream.h>
#include <poll.h>
#include <unistd.h>

#define N_CPUS 2
#define SWITCHES_IN_PACKET 10
#define STEP_NS 1000000

static TsRecordDestination *destination;
static TsRecordProgress progress;

static void note_request(const TsRecordRequest *request)
{
    g_auto(GStrv) arguments = ts_record_request_arguments(request);
    g_autofree char *lines = g_strjoinv("\n", arguments);
    const TsSurroundings *around = request->surroundings;
    g_autofree char *text =
        g_strdup_printf("%s\nin %s\nwith %s environment\n", lines,
                        around->folder ? around->folder : "any folder", around->environment ? "an" : "no");
    g_autofree char *path = g_build_filename(g_getenv("STAND_INS"), "request", NULL);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void send_metadata(void)
{
    g_autoptr(GString) metadata =
        ts_ctf_metadata_new("monotonic", FALSE, (TsCtfVariable[]){{"tracer_name", "timeslice"}, {NULL}});
    ts_ctf_metadata_add_class(metadata, "sched_switch", 0, FALSE,
                              (TsCtfField[]){{"string", "prev_comm"},
                                             {"int32_t", "prev_pid"},
                                             {"string", "prev_state"},
                                             {"string", "next_comm"},
                                             {"int32_t", "next_pid"},
                                             {NULL}});
    destination->append(destination, TS_METADATA_FILE, metadata->str, metadata->len, NULL);
}

static void send_packet(gpointer stream, const char *packet, gsize size)
{
    g_autofree char *file = g_strdup_printf("cpu%u", ((TsCtfStream *)stream)->cpu);
    destination->append(destination, file, packet, size, NULL);
    progress.bytes += size;
}

static void append_task(GString *packet, gint32 pid)
{
    g_string_append_len(g_string_append(packet, pid ? "worker" : "swapper"), "", 1);
    g_string_append_len(packet, (const char *)&pid, sizeof pid);
}

static void send_switches(TsCtfStream *streams, TsRecordingState state)
{
    for (TsCtfStream *stream = streams; stream < streams + N_CPUS; stream++) {
        const gint32 worker = 100 + (gint32)stream->cpu;
        for (guint i = 0; i < SWITCHES_IN_PACKET; i++, progress.events++) {
            ts_ctf_stream_begin_event(stream, 0, stream->time + STEP_NS);
            append_task(stream->packet, i % 2 ? worker : 0);
            g_string_append_len(stream->packet, i % 2 ? "S" : "R", sizeof "S");
            append_task(stream->packet, i % 2 ? 0 : worker);
            ts_ctf_stream_end_event(stream);
        }
        ts_ctf_stream_flush(stream, stream->time);
    }
    progress.state = state;
    progress.elapsed_ns += 2 * TS_NS_PER_SECOND;
    destination->progress(destination, &progress);
}

static void play(const TsRecordRequest *request, const char *script, TsCtfStream *streams)
{
    send_metadata();
    if (g_str_equal(script, "ring")) {
        destination->progress(destination, &progress);
        return;
    }
    if (g_str_equal(script, "lossy")) {
        progress.lost = 1234;
        destination->warn(destination, "A <b>warning</b>\033[2J");
    }
    send_switches(streams,
                  ts_record_request_has_trigger(request) ? TS_RECORDING_AWAITS_TRIGGER : TS_RECORDING_RUNS);
    if (g_str_equal(script, "cut"))
        return;
    if (request->command)
        g_printerr("Output of %s\n", request->command[0]);
    else if (!request->duration_ns)
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    if (g_str_equal(script, "stuck"))
        poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, -1);
    else
        send_switches(streams, TS_RECORDING_FINISHED);
}

int main(void)
{
    destination = ts_stream_destination_new(STDOUT_FILENO);
    g_autoptr(GError) error = NULL;
    g_autoptr(GInputStream) input = g_unix_input_stream_new(STDIN_FILENO, FALSE);
    g_autoptr(TsRecordRequest) request = ts_request_frame_read(input, &error);
    g_assert_no_error(error);
    if (!request)
        return 0;
    note_request(request);
    TsCtfStream streams[N_CPUS];
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        ts_ctf_stream_init(&streams[cpu], cpu, (TsCtfSink){send_packet, &streams[cpu]});
        ts_ctf_stream_begin(&streams[cpu], TS_NS_PER_SECOND);
    }
    play(request, g_getenv("SCRIPT") ? g_getenv("SCRIPT") : "", streams);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
        ts_ctf_stream_clear(&streams[cpu]);
    return 0;
}
