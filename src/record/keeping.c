#include "record/keeping.h"

#include "base/containers.h"
#include "base/units.h"
#include "record/flight-ring.h"
#include "record/standing-values.h"
#include "record/stop-trigger.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define DEFAULT_MEMORY_BYTES (256 << 20)
#define SHARE_OF_SMALL_MEMORY 4

struct TsKeeping {
    const TsRecordRequest *request;
    TsRecordOutput *output;
    TsFlightRing *ring; /* or NULL */
    TsStopTrigger trigger;
    guint64 begin;
    guint64 judged; /* no wait that is still to come reached the limit before this */
    gboolean is_full;
    gboolean has_task_signals; /* of a task that --pid or --comm chooses */
};

static guint64 memory_bytes(const TsRecordRequest *request)
{
    const guint64 installed = (guint64)sysconf(_SC_PHYS_PAGES) * getpagesize();
    return request->memory_bytes ? request->memory_bytes
                                 : MIN(DEFAULT_MEMORY_BYTES, installed / SHARE_OF_SMALL_MEMORY);
}

TsKeeping *ts_keeping_new(const TsRecordRequest *request, const TsRecordSchema *schema, TsRecordOutput *output,
                          guint64 begin)
{
    TsKeeping *keeping =
        TS_NEW(TsKeeping, .request = request, .output = output, .begin = begin, .trigger = {.request = request},
               .judged = request->stop_wait_ns ? begin : G_MAXUINT64);
    if (request->last_ns)
        keeping->ring = ts_flight_ring_new(schema, memory_bytes(request), begin);
    else
        ts_record_output_begin(output, begin);
    return keeping;
}

void ts_keeping_free(TsKeeping *keeping)
{
    g_clear_pointer(&keeping->ring, ts_flight_ring_free);
    g_free(keeping);
}

static gboolean is_chosen(TsKeeping *keeping, const TsTaskName *task)
{
    char comm[sizeof task->comm + 1] = "";
    memcpy(comm, &task->comm, sizeof task->comm);
    const gboolean matches = ts_record_request_chooses(keeping->request, task->pid, task->tgid, comm);
    keeping->has_task_signals |= matches;
    return matches;
}

static void pin_trigger(const TsKeeping *keeping)
{
    if (keeping->ring && keeping->trigger.time)
        ts_flight_ring_pin(keeping->ring, ts_stop_trigger_onset(&keeping->trigger));
}

gboolean ts_keeping_add(TsKeeping *keeping, guint cpu, const TsRecord *record, gsize size)
{
    switch (record->id) {
    case TS_EVENT_sched_pelt_se:
    case TS_EVENT_sched_util_est_se:
    case TS_EVENT_uclamp_util_se:
        if (!is_chosen(keeping, (const TsTaskName *)(record + 1)))
            return TRUE;
        break;
    case TS_EVENT_tracing_mark_write:
        ts_stop_trigger_offer_marker(&keeping->trigger, cpu, record);
        pin_trigger(keeping);
        break;
    default:
        break;
    }
    if (!keeping->ring)
        return ts_record_output_add(keeping->output, cpu, record);
    keeping->is_full |= !ts_flight_ring_add(keeping->ring, cpu, record, size);
    return TRUE;
}

/* Where the trace is to begin if it stops at `time`. After a trigger, --last counts back from that. */
static guint64 wanted_start(const TsKeeping *keeping, guint64 time)
{
    const guint64 stop = keeping->trigger.time ? MIN(keeping->trigger.time, time) : time;
    return MAX(stop - MIN(stop, (guint64)keeping->request->last_ns), keeping->begin);
}

void ts_keeping_catch_up(TsKeeping *keeping, guint64 time)
{
    if (keeping->ring)
        ts_flight_ring_drop_before(keeping->ring, wanted_start(keeping, MIN(time, keeping->judged)));
}

void ts_keeping_judge_waits(TsKeeping *keeping, const GArray *waits, guint64 time)
{
    TS_FOR_EACH (const TsTaskWait, wait, waits)
        ts_stop_trigger_offer_wait(&keeping->trigger, wait);
    keeping->judged = time;
    pin_trigger(keeping);
}

gboolean ts_keeping_is_done(const TsKeeping *keeping, guint64 time)
{
    return keeping->trigger.time && (keeping->is_full || time >= keeping->trigger.stop_time);
}

TsRecordProgress ts_keeping_progress(const TsKeeping *keeping, const guint32 *lost)
{
    TsRecordProgress progress = keeping->ring ? ts_flight_ring_progress(keeping->ring, lost)
                                              : ts_record_output_progress(keeping->output);
    progress.state = keeping->trigger.time                             ? TS_RECORDING_TRIGGERED
                     : ts_record_request_has_trigger(keeping->request) ? TS_RECORDING_AWAITS_TRIGGER
                                                                       : TS_RECORDING_RUNS;
    return progress;
}

static void write_ring(TsKeeping *keeping, guint64 time, TsRecordDestination *destination)
{
    const guint64 wanted = wanted_start(keeping, time);
    ts_flight_ring_drop_before(keeping->ring, wanted);
    const guint64 start = ts_flight_ring_start(keeping->ring);
    if (start > wanted) {
        g_autofree char *held = ts_format_duration(time - MIN(start, time));
        ts_record_destination_warn(destination,
                                   _("%u MiB of memory held only the last %s. Raise --memory, or record fewer "
                                     "--signals."),
                                   (guint)(memory_bytes(keeping->request) >> 20), held);
    }
    if (ts_flight_ring_lacks_values(keeping->ring))
        ts_record_destination_warn(
            destination,
            _("The values of tasks and cgroups outgrew %d MiB, so some are missing at the "
              "start of the trace."),
            TS_STANDING_VALUES_MIB);
    ts_flight_ring_write(keeping->ring, keeping->output);
    g_clear_pointer(&keeping->ring, ts_flight_ring_free);
}

void ts_keeping_end(TsKeeping *keeping, guint64 time, TsRecordDestination *destination)
{
    const TsRecordRequest *request = keeping->request;
    if (keeping->ring)
        write_ring(keeping, time, destination);
    if (keeping->trigger.time) {
        keeping->trigger.note.record.time = time;
        ts_record_output_add(keeping->output, keeping->trigger.cpu, &keeping->trigger.note.record);
    } else if (ts_record_request_has_trigger(request)) {
        ts_record_destination_warn(destination, _("The recording ended before its trigger fired."));
    }
    if ((request->pids || request->comm) && (request->groups & TS_GROUP_TASK_PELT) &&
        !keeping->has_task_signals)
        ts_record_destination_warn(destination,
                                   _("No task that matches --pid or --comm had a signal to record."));
}
