/* `timeslice record --ssh`, in a terminal. */
#pragma once

#include "record/record-request.h"

/* Fails unless the whole trace has arrived. */
gboolean ts_record_over_ssh(const TsRecordRequest *request, GError **error);
