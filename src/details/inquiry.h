/* The making of one TsDetails, and the sections that it is put together from. */
#pragma once

#include "analyses/waits/causes.h"
#include "details/target-details.h"

/* Longer lists end with the number of those left out. */
#define TS_MOST_LISTED 12

typedef struct {
    TsView *view;
    TsSide side;
    TsTrace *trace;
    const TsSchedule *schedule;
    const TsTheme *theme;
    GCancellable *cancellable; /* not for layers, since the next click wants the same ones */
    TsDetails *details;
} TsInquiry;

/* These take the texts that are not const, and add nothing for a NULL one. `link` may be NULL. */
void ts_tell_title(TsInquiry *inquiry, char *title, char *subtitle);
void ts_tell_heading(TsInquiry *inquiry, const char *heading);
void ts_tell_sentence(TsInquiry *inquiry, char *sentence);
void ts_tell_sentences(TsInquiry *inquiry, GStrv sentences);
void ts_tell_field(TsInquiry *inquiry, const char *name, char *value, const TsTarget *link);
void ts_tell_item(TsInquiry *inquiry, char *text, char *value, const TsTarget *link);

static inline TsTarget ts_stretch_target(TsRange range, guint cpu, guint task)
{
    return (TsTarget){.range = range, .cpu = cpu, .task = task, .event = TS_NO_EVENT};
}

/* cause-details.c */

/* A section with a line for each TsCause, which links to its culprit. */
void ts_tell_causes(TsInquiry *inquiry, const char *heading, const GArray *causes, TsPartWording word);

/* The same for the critical path. */
void ts_tell_path(TsInquiry *inquiry, const TsTask *task, TsRange range);

/* The tasks that slept meanwhile, and whose critical path leads through this one. */
void ts_tell_waiters(TsInquiry *inquiry, const TsTask *task, TsRange range);

/* task-details.c */

void ts_tell_task_target(TsInquiry *inquiry, const TsTarget *target);

/* Its thread, process, priority and cgroup at that time. */
void ts_tell_identity(TsInquiry *inquiry, const TsTask *task, gint64 time);

/* event-details.c */

void ts_tell_event(TsInquiry *inquiry, guint32 index);

/* Its fields and its stack, as sections of something else. `index` may be TS_NO_EVENT. */
void ts_tell_fields_of_event(TsInquiry *inquiry, guint32 index);

/* Links to an event under a name for its part in the story. Nothing for TS_NO_EVENT. */
void ts_tell_event_link(TsInquiry *inquiry, const char *role, guint32 index);

/* `number` is one of ts_stacks(), or TS_NO_STACK. */
void ts_tell_stack(TsInquiry *inquiry, const char *heading, guint32 number);

/* The switch that a CPU logged at exactly that time, or TS_NO_EVENT. */
guint32 ts_find_switch(TsTrace *trace, guint cpu, gint64 time);

/* lane-details.c. Both are FALSE, and add nothing, if there is no such thing. */

gboolean ts_tell_lane_target(TsInquiry *inquiry, const TsTarget *target);

/* The slice of the strip on a CPU's or task's row that the target is, or lies in. */
gboolean ts_tell_overlay_target(TsInquiry *inquiry, const TsTarget *target);

/* occupancy-details.c */

void ts_tell_cpu_target(TsInquiry *inquiry, const TsTarget *target);
void ts_tell_group_target(TsInquiry *inquiry, const TsTarget *target);
