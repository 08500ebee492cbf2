/* Puts one CPU's events into CTF packets, with no allocation per event, and hands each packet to a sink. */
#pragma once

#include <glib.h>
#include <string.h>

/* Where a stream's packets go. Each is whole, tells its CPU and can be read without the others. It lasts only
 * for the call. */
typedef struct {
    void (*write)(gpointer data, const char *packet, gsize size);
    gpointer data;
} TsCtfSink;

typedef struct {
    TsCtfSink sink;
    guint cpu;
    GString *packet; /* room for the header, then events */
    guint64 packet_begin;
    guint64 time; /* the latest; an earlier one that is given later counts as this */
    guint64 lost;
} TsCtfStream;

void ts_ctf_stream_init(TsCtfStream *stream, guint cpu, TsCtfSink sink);
void ts_ctf_stream_clear(TsCtfStream *stream);

void ts_ctf_stream_begin(TsCtfStream *stream, guint64 time);

/* Between these two, append what the metadata declares for the event to `packet`: unaligned, in this machine's
 * byte order, and strings with their NUL. */
void ts_ctf_stream_begin_event(TsCtfStream *stream, guint8 id, guint64 time);
void ts_ctf_stream_end_event(TsCtfStream *stream);

/* As g_string_append_len(), at a fraction of its cost for a few bytes. */
static inline void ts_ctf_append(GString *packet, const void *bytes, gsize size)
{
    if (G_UNLIKELY(packet->len + size >= packet->allocated_len)) {
        g_string_append_len(packet, bytes, size);
        return;
    }
    *(char *)mempcpy(packet->str + packet->len, bytes, size) = '\0';
    packet->len += size;
}

/* Events were lost between the stream's latest time and `time`. */
void ts_ctf_stream_add_loss(TsCtfStream *stream, guint64 count, guint64 time);

/* Ends the packet at `time`, even an empty one. A full one ends by itself. */
void ts_ctf_stream_flush(TsCtfStream *stream, guint64 time);
