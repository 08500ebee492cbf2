/* How each event is printed, and so how its fields are got back under the names in the kernel's format files.
 */
#pragma once

#include "readers/text/text-values.h"

typedef enum {
    TS_PAYLOAD_KNOWN,    /* it has a form that this event is known to have */
    TS_PAYLOAD_OTHER,    /* the event is known to have other forms; it was read as key=value pairs */
    TS_PAYLOAD_UNLISTED, /* no forms are known; likewise */
    TS_PAYLOAD_BROKEN,   /* it lacks what the event is good for */
} TsPayloadFit;

/* Adds the fields of `payload`. `name` is without perf's "system:". */
TsPayloadFit ts_read_payload(TsText name, TsText payload, TsLineEvent *event);
