/* A long CPU track summed into equal buckets. Zoomed far out, each column of the track itself costs several
 * cache misses, while the buckets are read in one sweep. */
#pragma once

#include "base/range.h"
#include "model/tracks/spans.h"

#include <gio/gio.h>

typedef struct TsDigest TsDigest;

/* The most buckets that are worth having for a track. */
guint ts_digest_finest_level(const TsSpans *spans);

/* NULL for a track that is too short to gain by it. Unusable if cancelled. Free with ts_bulk_free(). */
TsDigest *ts_digest_new(const TsSpans *spans, TsRange extent, guint most_buckets, GCancellable *cancellable);

/* As ts_spans_columns(), with each edge moved by at most an eighth of a column, and `first` and `last` set only
 * where that span fills a whole bucket. FALSE if the columns are too narrow for that, or `digest` is NULL. */
gboolean ts_digest_columns(const TsDigest *digest, const gint64 *edges, guint n_columns, TsSpanColumn *columns);
