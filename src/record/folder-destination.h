/* The destination that writes the trace into a folder, and its messages to standard error. */
#pragma once

#include "record/destination.h"

/* Makes the folder, or takes an empty one. Freeing it takes away what it made if no packet was written. */
TsRecordDestination *ts_folder_destination_new(const char *path, GError **error);
