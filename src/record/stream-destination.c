#include "record/stream-destination.h"

#include "base/containers.h"
#include "base/error.h"
#include "record/frames.h"

#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>

/* A connection that drops takes at most this much of the trace with it. */
#define INTERVAL_MS 500

typedef struct {
    TsRecordDestination destination;
    GOutputStream *pipe;
    GError *failure; /* after which nothing more is written */
} Stream;

static void write_parts(Stream *stream, GOutputVector *parts, gsize n_parts)
{
    if (!stream->failure)
        g_output_stream_writev_all(stream->pipe, parts, n_parts, NULL, NULL, &stream->failure);
}

static void write_frame(TsRecordDestination *destination, TsFrameKind kind, GOutputVector first,
                        GOutputVector second)
{
    const TsFrameHeader header = ts_frame_header(kind, first.size + second.size);
    GOutputVector parts[] = {{&header, sizeof header}, first, second};
    write_parts((Stream *)destination, parts, G_N_ELEMENTS(parts) - (second.size == 0));
}

static void write_text(TsRecordDestination *destination, TsFrameKind kind, const char *text)
{
    write_frame(destination, kind, (GOutputVector){text, strlen(text)}, (GOutputVector){0});
}

static gboolean append(TsRecordDestination *destination, const char *file, const void *bytes, gsize size,
                       GError **error)
{
    const Stream *stream = (Stream *)destination;
    write_frame(destination, TS_FRAME_APPEND, (GOutputVector){file, strlen(file) + 1},
                (GOutputVector){bytes, size});
    return !stream->failure ||
           ts_fail(error, TS_ERROR_OUTPUT, _("Cannot send the trace: %s"), stream->failure->message);
}

static void send_progress(TsRecordDestination *destination, const TsRecordProgress *progress)
{
    const TsProgressFrame frame = {
        .state = progress->state,
        .elapsed_ns = GUINT64_TO_LE(progress->elapsed_ns),
        .events = GUINT64_TO_LE(progress->events),
        .bytes = GUINT64_TO_LE(progress->bytes),
        .lost = GUINT64_TO_LE(progress->lost),
    };
    write_frame(destination, TS_FRAME_PROGRESS, (GOutputVector){&frame, sizeof frame}, (GOutputVector){0});
}

static void send_warning(TsRecordDestination *destination, const char *message)
{
    write_text(destination, TS_FRAME_WARNING, message);
}

void ts_stream_destination_fail(TsRecordDestination *destination, const char *message)
{
    write_text(destination, TS_FRAME_FAILURE, message);
}

static void free_stream(TsRecordDestination *destination)
{
    Stream *stream = (Stream *)destination;
    g_object_unref(stream->pipe);
    g_clear_error(&stream->failure);
    g_free(stream);
}

TsRecordDestination *ts_stream_destination_new(int fd)
{
    Stream *stream = TS_NEW(Stream, .pipe = g_unix_output_stream_new(fd, TRUE));
    stream->destination = (TsRecordDestination){.append = append,
                                                .progress = send_progress,
                                                .warn = send_warning,
                                                .free = free_stream,
                                                .interval_ms = INTERVAL_MS};
    const guint8 version = TS_STREAM_VERSION;
    GOutputVector greeting[] = {{TS_GREETING, sizeof TS_GREETING}, {&version, sizeof version}};
    write_parts(stream, greeting, G_N_ELEMENTS(greeting));
    return &stream->destination;
}
