/* A reader fills a store from one format. Readers run in the helper process and know no scheduling. */
#pragma once

#include "base/error.h"
#include "base/registry.h"
#include "readers/progress.h"
#include "store/store.h"
#include "store/writer.h"

/* The largest count of lost events to believe: small enough that no sum of counts overflows. */
#define TS_MAX_LOST_EVENTS (G_GUINT64_CONSTANT(1) << 40)

typedef enum {
    TS_SOURCE_FILE,
    TS_SOURCE_DIRECTORY,
    TS_SOURCE_PIPE, /* standard input ("-"), a FIFO or a file of no stated size: it can be read once */
} TsSourceKind;

typedef struct {
    TsSourceKind kind;
    const char *path;
    const guint8 *bytes; /* all of a TS_SOURCE_FILE, mapped and not terminated; else NULL */
    gsize size;
    const char *scratch; /* a folder to create at need, which is removed afterwards */
    guint depth;         /* how many containers lie around it */
    TsFileStamp stamp;   /* of a TS_SOURCE_FILE that is the user's own; else zeros */
} TsSource;

/* How a file counts in the search of a folder or an archive. */
typedef enum {
    TS_NO_TRACE,
    TS_FOREIGN_TRACE, /* of a kind that is refused by name */
    TS_PERHAPS_TRACE, /* it is read only if nothing better lies beside it */
    TS_SURELY_TRACE,
} TsLikeness;

/* How much of a container's content is looked at to rate it. */
#define TS_RATED_SIZE (1 << 20)

/* Readers are asked in this order. One that tests a magic number comes before one that guesses. */
typedef enum {
    TS_READER_PIPE,
    TS_READER_FOLDER,
    TS_READER_DAT,
    TS_READER_PERF,
    TS_READER_CTF,
    TS_READER_ARCHIVE,
    TS_READER_UTF16,
    TS_READER_ATRACE,
    TS_READER_PERFETTO,
    TS_READER_WRAPPED_TEXT, /* refused, though it holds lines that the next two would take */
    TS_READER_PREFIXED_TEXT,
    TS_READER_TEXT,
    TS_READER_FOREIGN,
    TS_READER_LONG_TEXT,
    TS_N_READERS,
} TsReaderOrder;

typedef struct {
    TsReaderOrder order;
    TsSourceKind kind;                              /* it is asked about no other */
    gboolean (*recognises)(const TsSource *source); /* NULL if it takes all of that kind */
    /* An error gives the cause as a clause ("its header is cut short"): the file's name is put before it. */
    gboolean (*read)(const TsSource *source, TsStoreWriter *writer, GError **error);
    /* Of a file that it recognises. NULL if each is surely a trace. */
    TsLikeness (*rate)(const TsSource *source);
} TsReader;

static inline TsText ts_source_text(const TsSource *source)
{
    return (TsText){(const char *)source->bytes, source->size};
}

gboolean ts_source_has_magic(const TsSource *source, gsize offset, const char *magic);

/* For TS_REGISTER. */
void ts_reader_register(const TsReader *reader);

/* Tells the format of `path` from its content and reads it. A container calls this on what it has unpacked. */
gboolean ts_read_path(const char *path, const char *scratch, guint depth, TsStoreWriter *writer,
                      GError **error);

/* The same for a source that is already open. */
gboolean ts_read_source(const TsSource *source, TsStoreWriter *writer, GError **error);

TsLikeness ts_rate_file(const char *path);

/* Rates up to TS_RATED_SIZE bytes of what `container` unpacks to. */
TsLikeness ts_rate_content(const TsSource *container, const guint8 *bytes, gsize size);
