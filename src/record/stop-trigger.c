#include "record/stop-trigger.h"

#include "base/text.h"

static gboolean is_watched(const TsStopTrigger *trigger, const TsTaskName *task)
{
    g_autofree char *comm = g_strndup(task->comm.text, sizeof task->comm);
    return ts_record_request_chooses(trigger->request, task->pid, task->tgid, comm);
}

void ts_stop_trigger_offer_wait(TsStopTrigger *trigger, const TsTaskWait *wait)
{
    const guint64 limit = trigger->request->stop_wait_ns;
    const guint64 time = wait->begin + limit;
    const gboolean ends_noted_wait = time == trigger->time && wait->end &&
                                     trigger->note.record.id == TS_EVENT_stop_on_wait &&
                                     trigger->note.payload.stop_on_wait.task.pid == wait->task.pid;
    if ((trigger->time && time >= trigger->time && !ends_noted_wait) || !is_watched(trigger, &wait->task))
        return;
    trigger->time = time;
    trigger->cpu = wait->cpu;
    trigger->stop_time = wait->end ? wait->end + TS_AFTERMATH_NS : time + TS_WAIT_PATIENCE_NS;
    trigger->note.record = (TsRecord){.tid = -1, .id = TS_EVENT_stop_on_wait};
    trigger->note.payload.stop_on_wait = (TS_PAYLOAD(stop_on_wait)){
        .task = wait->task, .begin_ns = wait->begin, .end_ns = wait->end, .limit_ns = limit};
}

void ts_stop_trigger_offer_marker(TsStopTrigger *trigger, guint cpu, const TsRecord *marker)
{
    const char *text = (const char *)(marker + 1);
    if (!trigger->request->stop_marker || (trigger->time && marker->time >= trigger->time) ||
        !ts_glob_matches(trigger->request->stop_marker, text))
        return;
    trigger->time = marker->time;
    trigger->cpu = cpu;
    trigger->stop_time = marker->time + TS_AFTERMATH_NS;
    trigger->note.record = (TsRecord){.tid = -1, .id = TS_EVENT_stop_on_marker};
    TS_PAYLOAD(stop_on_marker) *note = &trigger->note.payload.stop_on_marker;
    *note = (TS_PAYLOAD(stop_on_marker)){.time_ns = marker->time, .pid = marker->tid, .cpu = cpu};
    g_strlcpy(note->text, text, sizeof note->text);
}

guint64 ts_stop_trigger_onset(const TsStopTrigger *trigger)
{
    return trigger->note.record.id == TS_EVENT_stop_on_wait ? trigger->note.payload.stop_on_wait.begin_ns
                                                            : trigger->time;
}
