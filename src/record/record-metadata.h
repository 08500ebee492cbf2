/* What a recording tells of its machine and its events. */
#pragma once

#include "record/fields.h"
#include "record/machine.h"

GString *ts_record_metadata(const TsRecordSchema *schema, TsEventSet enabled, const TsMachine *machine);
