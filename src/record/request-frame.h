/* A request on its way to a recorder. It travels as data, so no shell and no option parser on the way sees it.
 */
#pragma once

#include "record/record-request.h"

/* Leaves out the request's folder and host. */
GByteArray *ts_request_frame_new(const TsRecordRequest *request);

/* The request always has surroundings. NULL without an error if the input ends before its first byte. */
TsRecordRequest *ts_request_frame_read(GInputStream *input, GError **error);
