/* A CTF trace on disk is a folder with a file named "metadata" and one file or more for each stream. */
#pragma once

#include "base/inputs.h"

#define TS_CTF_PACKET_MAGIC 0xc1fc1fc1U

/* Whether `bytes` start with `magic` in either byte order. */
gboolean ts_ctf_has_magic(const void *bytes, gsize size, guint32 magic);

/* Whether the file has both the name and the look of CTF metadata. */
gboolean ts_ctf_is_metadata(const char *path);

/* The paths of a trace folder's stream files, by name. */
GPtrArray *ts_ctf_list_streams(const char *folder);

/* The size of a stream file if its LTTng index lists packets past its end, or -1. Nothing else shows a cut
 * between two packets. */
gssize ts_ctf_find_cut(const char *stream);

/* Refuses, with the cause, metadata that libbabeltrace2 would refuse without one or would never finish. */
gboolean ts_ctf_check_metadata(const char *folder, GError **error);

/* The metadata as plain text, out of its packets. NULL if it cannot be read. Free with g_free(). */
char *ts_ctf_dup_metadata_text(const char *folder);

/* Puts a link of the same name as `original` in `folder`. FALSE with errno set. */
gboolean ts_ctf_link_into(const char *folder, const char *original);

/* Sorts a GPtrArray of strings so that "cpu2" comes before "cpu10". */
void ts_ctf_sort_names(GPtrArray *names);
