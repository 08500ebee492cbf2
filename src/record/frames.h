/* What a recorder and its client send each other through pipes. docs/remote-recording.md describes it. */
#pragma once

#include <glib.h>

/* The recorder's only argument when it streams. */
#define TS_STREAM_OPTION "--stream"

/* Its exit status then, if it may not use the kernel's eBPF. */
#define TS_EXIT_LACKS_RIGHTS 77

/* The stream begins with these bytes, their NUL, and a byte for the version. No login script prints a NUL. */
#define TS_GREETING "timeslice-stream"
#define TS_STREAM_VERSION 1

typedef enum {
    TS_FRAME_REQUEST = 'R',  /* the only one that the client sends */
    TS_FRAME_APPEND = 'A',   /* a file's name, a NUL, and bytes for that file */
    TS_FRAME_PROGRESS = 'P', /* TsProgressFrame */
    TS_FRAME_WARNING = 'W',  /* text */
    TS_FRAME_FAILURE = 'F',  /* text; nothing follows */
} TsFrameKind;

#define TS_MAX_FRAME_BYTES (16U * 1024 * 1024)

/* Numbers are little-endian. */
typedef struct __attribute__((packed)) {
    guint8 kind;
    guint32 size; /* of what follows */
} TsFrameHeader;

typedef struct __attribute__((packed)) {
    guint8 state;
    guint64 elapsed_ns;
    guint64 events;
    guint64 bytes;
    guint64 lost;
} TsProgressFrame;

static inline TsFrameHeader ts_frame_header(TsFrameKind kind, gsize size)
{
    return (TsFrameHeader){.kind = kind, .size = GUINT32_TO_LE(size)};
}
