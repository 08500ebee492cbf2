#include "record/receiver.h"

#include "base/error.h"
#include "base/text.h"
#include "record/frames.h"
#include "store/event.h"

#include <glib/gi18n-lib.h>

#define MAX_BYTES_BEFORE_GREETING (1024 * 1024)
#define MAX_MESSAGE_BYTES 4096

void ts_receiver_init(TsReceiver *receiver, TsRecordDestination *destination)
{
    *receiver = (TsReceiver){.destination = destination, .pending = g_byte_array_new()};
}

void ts_receiver_clear(TsReceiver *receiver)
{
    g_clear_pointer(&receiver->pending, g_byte_array_unref);
}

static gboolean fail_as_damaged(GError **error)
{
    return ts_fail(error, TS_ERROR_INPUT, _("What the recorder sent is damaged."));
}

static gboolean is_cpu_file(const char *name)
{
    return g_str_has_prefix(name, "cpu") && (name[3] != '0' || !name[4]) &&
           g_ascii_string_to_unsigned(name + 3, 10, 0, TS_MAX_CPUS - 1, NULL, NULL);
}

static gboolean take_append(TsReceiver *receiver, TsText body, GError **error)
{
    const char *name = body.bytes;
    const gsize name_size = strnlen(name, body.length) + 1;
    if (name_size >= body.length ||
        !(receiver->has_metadata ? is_cpu_file(name) : g_str_equal(name, TS_METADATA_FILE)))
        return fail_as_damaged(error);
    if (!receiver->destination->append(receiver->destination, name, name + name_size, body.length - name_size,
                                       error))
        return FALSE;
    receiver->has_packets = receiver->has_metadata;
    receiver->has_metadata = TRUE;
    return TRUE;
}

static gboolean take_progress(TsReceiver *receiver, TsText body, GError **error)
{
    TsProgressFrame frame;
    if (body.length != sizeof frame)
        return fail_as_damaged(error);
    memcpy(&frame, body.bytes, sizeof frame);
    const TsRecordProgress progress = {
        .state = frame.state,
        .elapsed_ns = GUINT64_FROM_LE(frame.elapsed_ns),
        .events = GUINT64_FROM_LE(frame.events),
        .bytes = GUINT64_FROM_LE(frame.bytes),
        .lost = GUINT64_FROM_LE(frame.lost),
    };
    if (frame.state > TS_RECORDING_FINISHED ||
        (frame.state == TS_RECORDING_FINISHED && !receiver->has_packets) ||
        (progress.elapsed_ns | progress.events | progress.bytes | progress.lost) > G_MAXINT64)
        return fail_as_damaged(error);
    receiver->has_begun = TRUE;
    receiver->is_finished = progress.state == TS_RECORDING_FINISHED;
    receiver->destination->progress(receiver->destination, &progress);
    return TRUE;
}

static char *dup_message(TsText body)
{
    g_autofree char *text = g_strndup(body.bytes, MIN(body.length, MAX_MESSAGE_BYTES));
    return ts_text_printable(text);
}

static gboolean take_frame(TsReceiver *receiver, guint8 kind, TsText body, GError **error)
{
    g_autofree char *message = NULL;
    switch (kind) {
    case TS_FRAME_APPEND:
        return take_append(receiver, body, error);
    case TS_FRAME_PROGRESS:
        return take_progress(receiver, body, error);
    case TS_FRAME_WARNING:
        message = dup_message(body);
        receiver->destination->warn(receiver->destination, message);
        return TRUE;
    case TS_FRAME_FAILURE:
        message = dup_message(body);
        return ts_fail(error, TS_ERROR_INPUT, "%s", message);
    default:
        return fail_as_damaged(error);
    }
}

/* Passes over what a login script has printed. */
static gboolean look_for_greeting(TsReceiver *receiver, GError **error)
{
    GByteArray *pending = receiver->pending;
    const guint8 *greeting = memmem(pending->data, pending->len - 1, TS_GREETING, sizeof TS_GREETING);
    if (!greeting)
        return pending->len <= MAX_BYTES_BEFORE_GREETING ||
               ts_fail(error, TS_ERROR_INPUT, _("Something other than the recorder answers."));
    const guint8 *version = greeting + sizeof TS_GREETING;
    if (*version != TS_STREAM_VERSION)
        return ts_fail(
            error, TS_ERROR_INPUT,
            _("The recorder is of another version of Timeslice. Install the same on both machines."));
    g_byte_array_remove_range(pending, 0, version + 1 - pending->data);
    receiver->is_greeted = TRUE;
    return TRUE;
}

gboolean ts_receiver_feed(TsReceiver *receiver, const void *bytes, gsize size, GError **error)
{
    GByteArray *pending = receiver->pending;
    if (size == 0 || receiver->is_finished)
        return TRUE;
    g_byte_array_append(pending, bytes, size);
    if (!receiver->is_greeted && !look_for_greeting(receiver, error))
        return FALSE;
    gsize taken = 0;
    TsFrameHeader header;
    while (receiver->is_greeted && !receiver->is_finished && pending->len - taken >= sizeof header) {
        memcpy(&header, pending->data + taken, sizeof header);
        const TsText body = {(const char *)pending->data + taken + sizeof header, GUINT32_FROM_LE(header.size)};
        if (body.length > TS_MAX_FRAME_BYTES)
            return fail_as_damaged(error);
        if (body.length > pending->len - taken - sizeof header)
            break;
        if (!take_frame(receiver, header.kind, body, error))
            return FALSE;
        taken += sizeof header + body.length;
    }
    if (taken > 0)
        g_byte_array_remove_range(pending, 0, taken);
    return TRUE;
}
