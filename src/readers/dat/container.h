/* What a trace.dat holds and where (trace-cmd.dat.v6(5), trace-cmd.dat.v7(5)). Texts point into the file or
 * into `unpacked`. */
#pragma once

#include "readers/dat/clock.h"
#include "readers/dat/compression.h"
#include "store/writer.h"

#define TS_DAT_MAGIC "\027\010Dtracing"
#define TS_DAT_MAX_STREAMS 65536
#define TS_DAT_MAX_PAGE_SIZE (8U << 20)

/* The ids of options. In version 7, an option that points to a section shares its id. */
typedef enum {
    TS_DAT_OPTIONS = 0, /* as an option: the last one */
    TS_DAT_DATE = 1,
    TS_DAT_CPU_STATISTICS = 2,
    TS_DAT_BUFFER = 3,
    TS_DAT_TRACE_CLOCK = 4,
    TS_DAT_UNAME = 5,
    TS_DAT_OFFSET = 7,
    TS_DAT_CPU_COUNT = 8,
    TS_DAT_TIME_SHIFT = 12,
    TS_DAT_TSC_TO_NS = 14,
    TS_DAT_HEADER_INFO = 16,
    TS_DAT_FTRACE_EVENTS = 17,
    TS_DAT_EVENT_FORMATS = 18,
    TS_DAT_KALLSYMS = 19,
    TS_DAT_PRINTK = 20,
    TS_DAT_CMDLINES = 21,
    TS_DAT_BUFFER_TEXT = 22,
    TS_DAT_N_IDS,
} TsDatId;

typedef struct {
    const char *system;
    TsText text;
} TsDatFormat;

/* One ftrace instance. */
typedef struct {
    const char *name; /* "" for the top one */
    guint64 offset;   /* of its section (version 7) or its table of CPUs (version 6) */
    TsText clock;     /* empty if not told */
    guint32 page_size;
    gboolean is_packed;
} TsDatBuffer;

/* The pages of one CPU in one buffer, as the file claims them. */
typedef struct {
    guint buffer;
    guint cpu;
    guint64 offset;
    guint64 size;
} TsDatStream;

typedef struct {
    TsStoreWriter *writer; /* takes the warnings */
    TsCursor whole;
    gboolean is_lent; /* the store may refer to its records */
    guint version;
    gboolean is_big_endian;
    guint long_size; /* of the recording program; the kernel's may differ */
    guint32 page_size;
    TsDatCompression compression;
    const char *compression_name;
    guint32 n_cpus;

    TsText header_page;
    GArray *formats; /* TsDatFormat */
    TsText kallsyms;
    TsText printk_formats;
    TsText cmdlines;
    TsText uname;
    TsDatClock clock;
    gboolean has_clock_option;
    guint64 dropped_events;
    char *counted_buffer;  /* whose statistics are being read; NULL for the top one */
    GHashTable *full_cpus; /* see ts_dat_is_full() */

    GArray *buffers;                /* TsDatBuffer */
    GArray *streams;                /* TsDatStream */
    GString *latency_text;          /* what a latency tracer leaves in place of pages, or NULL */
    guint64 sections[TS_DAT_N_IDS]; /* offsets, or 0 */
    GPtrArray *unpacked;
    guint64 unpacked_size;
    gboolean has_met_limit; /* of TS_DAT_MAX_BLOCK_SIZE */
} TsDatFile;

/* `bytes` start with TS_DAT_MAGIC and outlive the result. */
TsDatFile *ts_dat_file_new(TsText bytes, TsStoreWriter *writer, GError **error);
void ts_dat_file_free(TsDatFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDatFile, ts_dat_file_free)
