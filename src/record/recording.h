/* One recording, from the request to the finished trace. */
#pragma once

#include "record/destination.h"
#include "record/record-request.h"

/* For before a destination is made. */
gboolean ts_record_check_privileges(GError **error);

/* The recording also stops when `stop_fd` becomes readable or its other end is closed; -1 for none. */
gboolean ts_record(const TsRecordRequest *request, TsRecordDestination *destination, int stop_fd,
                   GError **error);
