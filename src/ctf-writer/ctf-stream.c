#include "ctf-writer/ctf-stream.h"

#define MAGIC 0xc1fc1fc1U
#define FULL_PACKET_BYTES (256 * 1024)

/* ctf-metadata.c declares these two. */
typedef struct __attribute__((packed)) {
    guint32 magic;
    guint64 stream_instance_id;
    guint64 timestamp_begin;
    guint64 timestamp_end;
    guint64 content_size; /* in bits */
    guint64 packet_size;  /* likewise */
    guint64 events_discarded;
    guint32 cpu_id;
} PacketHeader;

typedef struct __attribute__((packed)) {
    guint8 id;
    guint64 timestamp;
} EventHeader;

void ts_ctf_stream_init(TsCtfStream *stream, guint cpu, TsCtfSink sink)
{
    *stream = (TsCtfStream){.sink = sink, .cpu = cpu, .packet = g_string_new(NULL)};
    g_string_set_size(stream->packet, sizeof(PacketHeader));
}

void ts_ctf_stream_clear(TsCtfStream *stream)
{
    g_string_free(stream->packet, TRUE);
}

void ts_ctf_stream_begin(TsCtfStream *stream, guint64 time)
{
    stream->packet_begin = stream->time = time;
}

void ts_ctf_stream_flush(TsCtfStream *stream, guint64 time)
{
    GString *packet = stream->packet;
    stream->time = MAX(stream->time, time);
    const PacketHeader header = {
        .magic = MAGIC,
        .stream_instance_id = stream->cpu,
        .timestamp_begin = stream->packet_begin,
        .timestamp_end = stream->time,
        .content_size = packet->len * 8,
        .packet_size = packet->len * 8,
        .events_discarded = stream->lost,
        .cpu_id = stream->cpu,
    };
    memcpy(packet->str, &header, sizeof header);
    stream->sink.write(stream->sink.data, packet->str, packet->len);
    g_string_truncate(packet, sizeof header);
    stream->packet_begin = stream->time;
}

void ts_ctf_stream_begin_event(TsCtfStream *stream, guint8 id, guint64 time)
{
    stream->time = MAX(stream->time, time);
    const EventHeader header = {.id = id, .timestamp = stream->time};
    ts_ctf_append(stream->packet, &header, sizeof header);
}

void ts_ctf_stream_end_event(TsCtfStream *stream)
{
    if (stream->packet->len >= FULL_PACKET_BYTES)
        ts_ctf_stream_flush(stream, stream->time);
}

/* CTF dates a loss from the end of one packet to the end of the next, so an empty packet frames it tightly. */
void ts_ctf_stream_add_loss(TsCtfStream *stream, guint64 count, guint64 time)
{
    ts_ctf_stream_flush(stream, stream->time);
    stream->lost += count;
    ts_ctf_stream_flush(stream, time);
}
