#include "analyses/trigger/trigger.h"

static const TsColumn columns[] = {
    {"ts_ns", N_("Time"), TS_COLUMN_TIME},
    {"trigger", N_("Trigger"), TS_COLUMN_TEXT},
    {"tid", N_("TID"), TS_COLUMN_ID},
    {"comm", N_("Task"), TS_COLUMN_TASK_NAME},
    {"limit_ns", N_("Limit"), TS_COLUMN_DURATION},
    {"marker", N_("Marker"), TS_COLUMN_TEXT},
    {"delay_ns", N_("Delay"), TS_COLUMN_DURATION, 0,
     N_("The wait, or the longest hold-up of the marker’s writer shortly before")},
    {"open", N_("Lower bound"), TS_COLUMN_BOOLEAN, TS_COLUMN_DETAIL},
    TS_CAUSE_COLUMNS,
    {"cause_ns", N_("Largest part"), TS_COLUMN_DURATION, TS_COLUMN_DETAIL},
    {0},
};

static gboolean run(const TsReport *report, TsTable *table, const TsQuery *query, GCancellable *cancellable,
                    GError **error)
{
    TsTrace *trace = ts_table_trace(table);
    const TsTriggerStory *story = ts_trigger_story(trace, cancellable);
    if (!story || !ts_query_has_time(query, story->trigger.time))
        return !g_cancellable_is_cancelled(cancellable);
    const TsTrigger *trigger = &story->trigger;
    const gboolean is_wait = trigger->kind == TS_TRIGGER_WAIT;
    const TsCause *most = story->causes->len > 0 ? &g_array_index(story->causes, TsCause, 0) : NULL;
    const TsPart *part = most ? &most->longest : NULL;
    g_autofree char *text = ts_text_dup(trigger->text);
    const TsCell cells[] = {
        ts_cell_int(trigger->time),
        ts_cell_text(is_wait ? "wait" : "marker"),
        ts_cell_int(trigger->tid),
        ts_cell_text(trigger->task ? trigger->task->name
                     : is_wait     ? text
                                   : NULL),
        ts_cell_int_if(is_wait, trigger->limit),
        ts_cell_text(is_wait ? NULL : text),
        ts_cell_int_if(most != NULL, ts_range_length(story->delay)),
        most ? ts_cell_int(story->is_open) : ts_cell_null(),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_PATH_TID),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_PATH_COMM),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_KIND),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_TID),
        ts_part_cell(trace, part, TS_CAUSE_COLUMN_CULPRIT_COMM),
        most ? ts_cell_int((gint64)most->ns) : ts_cell_null(),
    };
    ts_table_add_row(table, cells, &story->target);
    ts_table_add_note(table, "%s", story->words);
    return TRUE;
}

static void find(const TsReport *report, TsTrace *trace, GArray *findings, GCancellable *cancellable)
{
    const TsTriggerStory *story = ts_trigger_story(trace, cancellable);
    if (story)
        ts_findings_add(findings, TS_WEIGHT_OF_STOP, report->name, story->target, "%s", story->words);
}

static const TsNeed need_trigger = {
    .title = N_("A trigger"),
    .events = "stop_on_wait, stop_on_marker",
    .spellings = TS_TRIGGER_EVENTS,
    .command = "sudo timeslice record -o trace --last 2s --stop-if-wait 20ms",
};

static const TsReport trigger_report = {
    .name = "trigger",
    .title = N_("Trigger"),
    .summary = N_("What stopped the recording, and its cause"),
    .order = TS_REPORT_TRIGGER,
    .columns = columns,
    .needs = {&need_trigger},
    .is_specialist = TRUE,
    .ignores_tasks = TRUE,
    .run = run,
    .find = find,
};
TS_REGISTER(ts_report_register, trigger_report)
