/* libbabeltrace2's source of CTF messages, with a sink that hands out one stream at a time. The library's
 * reference counts are not atomic: make and free graphs on one thread, and run each on one thread at a time. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>
#include <sys/resource.h>

#define TS_CTF_MAX_DECODING_BYTES (1 << 30)

typedef struct TsCtfGraph TsCtfGraph;

/* Loads the library's CTF plugin. Call before anything else here. */
gboolean ts_ctf_load_plugin(GError **error);

/* What the folders of one logical trace (rotated chunks, snapshots) have in common; else the folder's own path.
 * NULL if the library refuses the metadata. */
char *ts_ctf_group_of(const char *folder);

/* NULL if the library refuses the metadata or any stream file. */
TsCtfGraph *ts_ctf_graph_new(char *const *folders, guint n_folders);
void ts_ctf_graph_free(TsCtfGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsCtfGraph, ts_ctf_graph_free)

/* One name for each stream, sorted, and the same in every graph of the same folders. */
const GPtrArray *ts_ctf_graph_ports(const TsCtfGraph *graph);

typedef void (*TsCtfGraphFunc)(TsCtfGraph *graph, gpointer data);

/* Calls `func`, unless there is no stream. An iterator lasts from one run to the next. */
void ts_ctf_graph_run(TsCtfGraph *graph, TsCtfGraphFunc func, gpointer data);

/* From within a TsCtfGraphFunc. NULL on failure. Free with bt_message_iterator_put_ref(). */
bt_message_iterator *ts_ctf_graph_open_port(TsCtfGraph *graph, const char *port);

/* Decodes every stream as far as it goes, and keeps nothing. */
void ts_ctf_graph_skim(TsCtfGraph *graph);

/* The library allocates for whatever length a sequence claims. With this limit, a damaged length ends the
 * process and leaves the machine's memory alone. Returns the RLIMIT_DATA to restore. */
struct rlimit ts_ctf_limit_memory(void);
