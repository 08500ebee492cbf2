/* Turns a line that has a head, and the stack frames below it, into events. */
#pragma once

#include "readers/text/dialect.h"
#include "readers/text/text-values.h"

typedef struct {
    const TsDialect *dialect;
    TsDraftWriter *writer;
    TsStreamWriter *stream;
    GString *name;
    GString *frames;
    TsLineEvent event;
} TsBodyReader;

typedef enum {
    TS_LINE_ENDED,   /* by a newline */
    TS_LINE_UNENDED, /* the file's last, which may be cut short */
} TsLineEnd;

/* Borrows `dialect`. */
TsBodyReader *ts_body_reader_new(TsStreamWriter *stream, const TsDialect *dialect);
void ts_body_reader_free(TsBodyReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsBodyReader, ts_body_reader_free)

/* Takes from `below` the lines that belong to the event, and adds their number to `n_lines`.
 * FALSE if the line is not understood. */
gboolean ts_body_reader_read(TsBodyReader *reader, const TsLineHead *head, TsLineEnd end, TsText *below,
                             guint64 *n_lines);

/* Whether the line at the start of `text` may be a frame of the event above it. */
gboolean ts_may_be_frame(TsText text);
