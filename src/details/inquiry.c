#include "details/inquiry.h"

void ts_tell_title(TsInquiry *inquiry, char *title, char *subtitle)
{
    ts_details_set_title(inquiry->details, title, subtitle);
    g_free(title);
    g_free(subtitle);
}

static void drop_empty_section(TsDetails *details)
{
    GArray *lines = details->lines;
    if (lines->len > 0 && g_array_index(lines, TsDetail, lines->len - 1).kind == TS_DETAIL_HEADING)
        g_array_remove_index(lines, lines->len - 1);
}

void ts_tell_heading(TsInquiry *inquiry, const char *heading)
{
    drop_empty_section(inquiry->details);
    ts_details_add(inquiry->details, TS_DETAIL_HEADING, heading, NULL, NULL);
}

void ts_tell_sentence(TsInquiry *inquiry, char *sentence)
{
    if (sentence && *sentence)
        ts_details_add(inquiry->details, TS_DETAIL_SENTENCE, sentence, NULL, NULL);
    g_free(sentence);
}

void ts_tell_sentences(TsInquiry *inquiry, GStrv sentences)
{
    for (char **sentence = sentences; *sentence; sentence++)
        ts_tell_sentence(inquiry, *sentence);
    g_free(sentences);
}

void ts_tell_field(TsInquiry *inquiry, const char *name, char *value, const TsTarget *link)
{
    if (value)
        ts_details_add(inquiry->details, TS_DETAIL_FIELD, name, value, link);
    g_free(value);
}

void ts_tell_item(TsInquiry *inquiry, char *text, char *value, const TsTarget *link)
{
    if (text)
        ts_details_add(inquiry->details, TS_DETAIL_ITEM, text, value, link);
    g_free(text);
    g_free(value);
}

static void tell_target(TsInquiry *inquiry, const TsTarget *target)
{
    const gboolean has_task = target->task != TS_NO_TASK;
    const gboolean has_cpu = target->cpu < inquiry->schedule->n_cpus;
    if (target->lane && ts_tell_lane_target(inquiry, target))
        return;
    if (target->process || target->cgroup)
        ts_tell_group_target(inquiry, target);
    else if (target->event != TS_NO_EVENT && (ts_range_length(target->range) == 0 || !(has_task || has_cpu)))
        ts_tell_event(inquiry, target->event);
    else if (has_task)
        ts_tell_task_target(inquiry, target);
    else if (has_cpu && !ts_tell_overlay_target(inquiry, target))
        ts_tell_cpu_target(inquiry, target);
}

TsDetails *ts_details_of_target(TsView *view, TsSide side, const TsTarget *target, const TsTheme *theme,
                                GCancellable *cancellable)
{
    TsTrace *trace = ts_view_get_trace(view, side);
    TsInquiry inquiry = {.view = view,
                         .side = side,
                         .trace = trace,
                         .schedule = ts_trace_schedule(trace),
                         .theme = theme,
                         .cancellable = cancellable,
                         .details = ts_details_new()};
    tell_target(&inquiry, target);
    drop_empty_section(inquiry.details);
    return inquiry.details;
}
