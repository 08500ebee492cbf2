#include "model/subject.h"

const TsSpans *ts_subject_spans(const TsSchedule *schedule, TsSubject subject)
{
    static const TsSpans none;
    if (subject.task != TS_NO_TASK)
        return &schedule->tasks[subject.task]->states;
    return subject.cpu < schedule->n_cpus ? &schedule->cpus[subject.cpu] : &none;
}
