#include "record/record-client.h"

#include "base/error.h"
#include "record/launch.h"
#include "record/receiver.h"
#include "record/request-frame.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>

#define CHUNK_BYTES (256 * 1024)

/* ssh stays as long as anything that the command left behind holds its output. */
#define LINGER_MS 2000
#define WAIT_FOR_STATUS_MS 15000

typedef struct {
    TsRecordClient *client;
    GSubprocess *process;
    TsReceiver receiver;
    GByteArray *request_frame; /* once it is being sent */
    GCancellable *closing;     /* cancels all that is under way */
    guint n_under_way;
    GPtrArray *sources;
    gboolean is_sending;
    gboolean is_over;
    GError *failure;
} Run;

static void add_source(Run *run, GSource *source, GSourceFunc callback)
{
    g_source_set_callback(source, callback, run, NULL);
    g_source_attach(source, g_main_context_get_thread_default());
    g_ptr_array_add(run->sources, source);
}

static void drop_source(gpointer source)
{
    g_source_destroy(source);
    g_source_unref(source);
}

/* The end of its input is what stops the recorder. */
static void close_input_if_due(Run *run)
{
    if (!run->is_sending && (run->client->has_ended || g_cancellable_is_cancelled(run->client->stop)))
        g_output_stream_close(g_subprocess_get_stdin_pipe(run->process), NULL, NULL);
}

static gboolean on_waited_enough(gpointer data)
{
    ((Run *)data)->is_over = TRUE;
    return G_SOURCE_REMOVE;
}

static gboolean on_abandon(int fd, GIOCondition condition, gpointer run)
{
    return on_waited_enough(run);
}

static gboolean on_stop(int fd, GIOCondition condition, gpointer data)
{
    Run *run = data;
    run->is_over |= !run->receiver.is_greeted;
    close_input_if_due(run);
    return G_SOURCE_REMOVE;
}

static void on_sent(GObject *pipe, GAsyncResult *result, gpointer data)
{
    Run *run = data;
    /* If the recorder has gone, its stream tells why. */
    g_output_stream_write_all_finish(G_OUTPUT_STREAM(pipe), result, NULL, NULL);
    run->n_under_way--;
    run->is_sending = FALSE;
    close_input_if_due(run);
}

/* This waits for the greeting, since a login script might read what came earlier. */
static void send_request(Run *run)
{
    run->request_frame = ts_request_frame_new(run->client->request);
    run->is_sending = TRUE;
    run->n_under_way++;
    g_output_stream_write_all_async(g_subprocess_get_stdin_pipe(run->process), run->request_frame->data,
                                    run->request_frame->len, G_PRIORITY_DEFAULT, run->closing, on_sent, run);
}

static void read_more(Run *run, GInputStream *pipe, GAsyncReadyCallback callback)
{
    run->n_under_way++;
    g_input_stream_read_bytes_async(pipe, CHUNK_BYTES, G_PRIORITY_DEFAULT, run->closing, callback, run);
}

/* NULL at the end. */
static GBytes *finish_reading(Run *run, GObject *pipe, GAsyncResult *result)
{
    g_autoptr(GBytes) chunk = g_input_stream_read_bytes_finish(G_INPUT_STREAM(pipe), result, NULL);
    run->n_under_way--;
    return chunk && g_bytes_get_size(chunk) > 0 ? g_steal_pointer(&chunk) : NULL;
}

static void on_stream_read(GObject *pipe, GAsyncResult *result, gpointer data)
{
    Run *run = data;
    g_autoptr(GBytes) chunk = finish_reading(run, pipe, result);
    if (chunk &&
        ts_receiver_feed(&run->receiver, g_bytes_get_data(chunk, NULL), g_bytes_get_size(chunk),
                         &run->failure) &&
        !run->receiver.is_finished) {
        if (run->receiver.is_greeted && !run->request_frame)
            send_request(run);
        read_more(run, G_INPUT_STREAM(pipe), on_stream_read);
        return;
    }
    run->client->has_ended = TRUE;
    g_input_stream_close(G_INPUT_STREAM(pipe), NULL, NULL);
    close_input_if_due(run);
    const gboolean needs_status = !run->receiver.is_greeted && !run->failure;
    add_source(run, g_timeout_source_new(needs_status ? WAIT_FOR_STATUS_MS : LINGER_MS), on_waited_enough);
}

static void on_messages_read(GObject *pipe, GAsyncResult *result, gpointer data)
{
    Run *run = data;
    g_autoptr(GBytes) chunk = finish_reading(run, pipe, result);
    if (!chunk) {
        g_input_stream_close(G_INPUT_STREAM(pipe), NULL, NULL);
        return;
    }
    run->client->print(run->client->destination,
                       (TsText){g_bytes_get_data(chunk, NULL), g_bytes_get_size(chunk)});
    read_more(run, G_INPUT_STREAM(pipe), on_messages_read);
}

static void on_exited(GObject *process, GAsyncResult *result, gpointer data)
{
    g_subprocess_wait_finish(G_SUBPROCESS(process), result, NULL);
    ((Run *)data)->n_under_way--;
}

/* GLib leaks a cancellable's own source if that goes while another thread is still cancelling it. */
static GSource *watch(GCancellable *cancellable)
{
    return g_unix_fd_source_new(g_cancellable_get_fd(cancellable), G_IO_IN);
}

static void converse(Run *run)
{
    GMainContext *context = g_main_context_get_thread_default();
    add_source(run, watch(run->client->stop), G_SOURCE_FUNC(on_stop));
    add_source(run, watch(run->client->abandon), G_SOURCE_FUNC(on_abandon));
    read_more(run, g_subprocess_get_stdout_pipe(run->process), on_stream_read);
    if (run->client->print)
        read_more(run, g_subprocess_get_stderr_pipe(run->process), on_messages_read);
    run->n_under_way++;
    g_subprocess_wait_async(run->process, run->closing, on_exited, run);
    while (run->n_under_way > 0 && !run->is_over)
        g_main_context_iteration(context, TRUE);
    g_cancellable_cancel(run->closing);
    while (run->n_under_way > 0)
        g_main_context_iteration(context, TRUE);
    g_ptr_array_set_size(run->sources, 0);
    g_cancellable_release_fd(run->client->stop);
    g_cancellable_release_fd(run->client->abandon);
}

static int exit_status(GSubprocess *process)
{
    const gboolean has_exited = !g_subprocess_get_identifier(process) && g_subprocess_get_if_exited(process);
    return has_exited ? g_subprocess_get_exit_status(process) : -1;
}

static void find_cause(const Run *run, GError **error)
{
    const TsRecordClient *client = run->client;
    const char *host = client->request->host;
    const gboolean is_abandoned = g_cancellable_is_cancelled(client->abandon);
    if (!run->receiver.has_begun && (is_abandoned || g_cancellable_is_cancelled(client->stop)))
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, _("Stopped before the recording began."));
    else if (run->failure && host && run->failure->code != TS_ERROR_OUTPUT)
        ts_fail(error, TS_ERROR_INPUT, "%s: %s", host, run->failure->message);
    else if (run->failure)
        g_propagate_error(error, g_error_copy(run->failure));
    else if (is_abandoned)
        ts_fail(error, TS_ERROR_INPUT, _("The rest of the trace was not waited for."));
    else if (!run->receiver.is_greeted)
        ts_launch_explain(host, !client->print, exit_status(run->process), error);
    else if (host)
        ts_fail(error, TS_ERROR_INPUT, _("The connection to the recorder on %s was lost."), host);
    else
        ts_fail(error, TS_ERROR_INPUT, _("The recorder ended early."));
}

static TsReceived conclude(const Run *run, GError **error)
{
    if (run->receiver.is_finished)
        return TS_RECEIVED_ALL;
    g_autoptr(GError) cause = NULL;
    find_cause(run, &cause);
    if (run->receiver.has_packets) {
        g_autofree char *folder = g_filename_display_name(run->client->request->folder);
        ts_fail(error, cause->code, _("%s What had arrived is kept in “%s”."), cause->message, folder);
        return TS_RECEIVED_PART;
    }
    if (run->receiver.has_begun && run->client->request->last_ns && !run->failure)
        ts_fail(error, cause->code,
                _("%s A flight recording is sent only when it stops, so there is no trace."), cause->message);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
    return TS_RECEIVED_NOTHING;
}

TsReceived ts_record_client_run(TsRecordClient *client, GError **error)
{
    /* As GLib does once it has made a socket. */
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(GSubprocess) process = ts_launch_recorder(client->request->host, !client->print, error);
    if (!process)
        return TS_RECEIVED_NOTHING;
    g_autoptr(GCancellable) closing = g_cancellable_new();
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(drop_source);
    Run run = {.client = client, .process = process, .closing = closing, .sources = sources};
    ts_receiver_init(&run.receiver, client->destination);
    converse(&run);
    const TsReceived received = conclude(&run, error);
    /* A recorder that has become root is out of a signal's reach, and ends because its pipes are closed. */
    g_subprocess_send_signal(process, SIGTERM);
    ts_receiver_clear(&run.receiver);
    g_clear_pointer(&run.request_frame, g_byte_array_unref);
    g_clear_error(&run.failure);
    return received;
}
