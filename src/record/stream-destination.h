/* The destination that writes frames to a pipe, for a receiver. */
#pragma once

#include "record/destination.h"

/* Writes the greeting. Takes `fd`. */
TsRecordDestination *ts_stream_destination_new(int fd);

/* Tells the receiver why the recording has failed. */
void ts_stream_destination_fail(TsRecordDestination *destination, const char *message);
