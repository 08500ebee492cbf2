/* Decides when --stop-if-wait and --stop-on-marker end a recording. */
#pragma once

#include "record/bpf/event-types.h"
#include "record/record-request.h"

/* The recording goes on for this long after the marker, or after the wait has ended. */
#define TS_AFTERMATH_NS 100000000

/* How long it goes on at most for a wait to end, from the moment at which that reached the limit. */
#define TS_WAIT_PATIENCE_NS 1000000000

/* Zeroed but for its request at first. */
typedef struct {
    const TsRecordRequest *request;
    guint64 time;      /* at which it fired, or 0 */
    guint64 stop_time; /* once it has fired */
    /* The event that notes it in the trace. Its own time is left to the writer. */
    struct {
        TsRecord record;
        TsPayload payload;
    } note;
    /* Where the note goes. It shows that a CPU was still recorded whose task has kept it silent. */
    guint cpu;
} TsStopTrigger;

/* The earliest cause fires it, in whatever order they are offered. A wait may be offered again once it has
 * ended. */
void ts_stop_trigger_offer_wait(TsStopTrigger *trigger, const TsTaskWait *wait);
void ts_stop_trigger_offer_marker(TsStopTrigger *trigger, guint cpu, const TsRecord *marker);

/* Where the wait began, or else the marker's time. */
guint64 ts_stop_trigger_onset(const TsStopTrigger *trigger);
