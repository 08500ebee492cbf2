/* Reads the one trace that a folder holds. */
#pragma once

#include "readers/reader.h"
#include "readers/trace-search.h"

/* Reads the folder at `path`, which is the source, lies around it, or holds what it unpacks to. */
gboolean ts_read_folder(const TsSource *source, const char *path, TsSearchKind kind, TsStoreWriter *writer,
                        GError **error);

/* The paths, from the folder, of the traces that it is refused for holding; else none. Free with g_strfreev().
 */
GStrv ts_list_folder_choices(const char *path);
