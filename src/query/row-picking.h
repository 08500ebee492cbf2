/* Picks some of millions of numbered things, such as rows or events, on all cores. */
#pragma once

#include "base/bulk-array.h"

#include <gio/gio.h>

/* Writes the numbers that it picks, from `first` to before `end` and rising, and returns how many they are. */
typedef guint (*TsPickFunc)(gconstpointer data, guint first, guint end, guint *picked);

/* The guints that `pick` takes from that range, rising. NULL if cancelled. */
TsBulkArray *ts_pick_rows(guint first, guint end, TsPickFunc pick, gconstpointer data,
                          GCancellable *cancellable);
