/* Reads the streams of a logical trace, several at once. */
#pragma once

#include "readers/ctf/ctf-graph.h"
#include "store/writer.h"

/* What the logical traces of one tree share. */
typedef struct {
    TsStoreWriter *writer;
    GHashTable *cut_ports; /* the set of streams whose end is missing */
    GPtrArray *channels;   /* a name for each of the store's buffers */
    guint n_kernel_traces;
} TsCtfTree;

/* `graphs` are of the same folders, and threads take turns at them. `n_bytes` is their share of the progress.
 */
void ts_ctf_read_streams(TsCtfTree *tree, const char *group, GPtrArray *graphs, guint64 n_bytes);
