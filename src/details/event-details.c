/* One event, with its fields and its stack. */
#include "details/inquiry.h"

#include "analyses/interrupts/interrupts.h"
#include "analyses/waits/stacks.h"
#include "base/units.h"
#include "model/logger.h"
#include "printing/printer.h"

static TsTarget target_of_event(TsTrace *trace, guint32 index)
{
    const TsSlot *slot = ts_store_slot(ts_trace_store(trace), index);
    return (TsTarget){.range = {slot->time, slot->time}, .cpu = slot->cpu, .task = TS_NO_TASK, .event = index};
}

guint32 ts_find_switch(TsTrace *trace, guint cpu, gint64 time)
{
    const TsStore *store = ts_trace_store(trace);
    for (guint i = ts_store_find_time(store, time); i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        if (event.time != time)
            break;
        if (event.cpu == cpu && ts_class_find_field(event.klass, "next_pid|next_tid"))
            return i;
    }
    return TS_NO_EVENT;
}

void ts_tell_event_link(TsInquiry *inquiry, const char *role, guint32 index)
{
    if (index == TS_NO_EVENT)
        return;
    const TsTarget link = target_of_event(inquiry->trace, index);
    ts_tell_field(inquiry, role, g_strdup(ts_store_event(ts_trace_store(inquiry->trace), index).klass->name),
                  &link);
}

void ts_tell_stack(TsInquiry *inquiry, const char *heading, guint32 number)
{
    if (number == TS_NO_STACK)
        return;
    g_auto(GStrv) functions =
        ts_stacks_functions(ts_stacks(inquiry->trace, NULL), number, ts_trace_symbols(inquiry->trace));
    ts_tell_heading(inquiry, heading);
    for (char **function = functions; *function; function++)
        ts_details_add(inquiry->details, TS_DETAIL_FRAME, *function, NULL, NULL);
}

static void tell_fields(TsInquiry *inquiry, const TsEvent *event)
{
    for (guint i = 0; i < event->klass->n_fields; i++) {
        const TsField *field = &event->klass->fields[i];
        if (g_str_equal(field->name, "_text"))
            continue;
        GString *value = g_string_new("");
        ts_event_append_value(event, field, value);
        ts_tell_field(inquiry, field->name, g_strchomp(g_string_free(value, FALSE)), NULL);
    }
}

static void tell_own_stack(TsInquiry *inquiry, guint32 index)
{
    ts_tell_stack(inquiry, _("Stack"), ts_stacks_of_event(ts_stacks(inquiry->trace, NULL), index));
}

void ts_tell_fields_of_event(TsInquiry *inquiry, guint32 index)
{
    if (index == TS_NO_EVENT)
        return;
    const TsEvent event = ts_store_event(ts_trace_store(inquiry->trace), index);
    ts_tell_heading(inquiry, _("Fields"));
    ts_tell_event_link(inquiry, _("Event"), index);
    tell_fields(inquiry, &event);
    tell_own_stack(inquiry, index);
}

/* The print format spells out what the fields hold as numbers, such as a task's state. */
static void tell_printed(TsInquiry *inquiry, guint32 index)
{
    g_autoptr(TsPrinter) printer = ts_printer_new(ts_trace_store(inquiry->trace));
    g_auto(GStrv) texts = ts_printer_print(printer, &(guint){index}, 1);
    g_auto(GStrv) lines = g_strsplit(texts[0], "\n", -1);
    ts_tell_heading(inquiry, _("As printed"));
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            ts_details_add(inquiry->details, TS_DETAIL_FRAME, *line, NULL, NULL);
}

static void tell_logger(TsInquiry *inquiry, guint32 index, const TsEvent *event)
{
    const TsTask *task = ts_schedule_logger(inquiry->schedule, event);
    const TsInterrupts *interrupts = ts_interrupts(inquiry->trace, NULL);
    const TsSlice *interrupt = ts_interrupts_around(interrupts, index, TS_INTERRUPT_ANY);
    ts_tell_field(inquiry, _("Task"),
                  task ? ts_format_task(task) : g_strdup(ts_event_task_name(inquiry->trace, event)),
                  task ? &TS_ROW_TARGET(TS_NO_CPU, task->index, NULL) : NULL);
    if (interrupt)
        ts_tell_field(
            inquiry, _("Interrupt"), g_strdup(ts_labels_name(interrupts->labels, interrupt->label)),
            &(TsTarget){{interrupt->begin, interrupt->end}, event->cpu, TS_NO_TASK, interrupt->event});
}

void ts_tell_event(TsInquiry *inquiry, guint32 index)
{
    const TsEvent event = ts_store_event(ts_trace_store(inquiry->trace), index);
    ts_tell_title(inquiry, g_strdup(event.klass->name), ts_format_place(event.time, event.cpu));
    tell_logger(inquiry, index, &event);
    ts_tell_heading(inquiry, _("Fields"));
    tell_fields(inquiry, &event);
    tell_own_stack(inquiry, index);
    tell_printed(inquiry, index);
}
