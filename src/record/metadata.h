/* The trace's description in CTF 1.8, and the headers that it describes. */
#pragma once

#include "record/fields.h"
#include "record/machine.h"

#define TS_CTF_MAGIC 0xc1fc1fc1U

typedef struct __attribute__((packed)) {
    guint32 magic;
    guint64 stream_instance_id;
    guint64 timestamp_begin;
    guint64 timestamp_end;
    guint64 content_size; /* in bits */
    guint64 packet_size;  /* likewise */
    guint64 events_discarded;
    guint32 cpu_id;
} TsRecordPacketHeader;

typedef struct __attribute__((packed)) {
    guint8 id;
    guint64 timestamp;
    gint32 tid;
} TsRecordEventHeader;

/* Free with g_free(). */
char *ts_record_metadata(const TsRecordSchema *schema, const TsMachine *machine);
