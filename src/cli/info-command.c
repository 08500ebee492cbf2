#include "analyses/overview/overview.h"
#include "base/units.h"
#include "cli/command.h"
#include "model/gap-notes.h"

#include <glib/gi18n-lib.h>

enum {
    LABEL_WIDTH = 16
};

static const TsCommand info_command;

static const struct {
    const char *property;
    const char *key;
    const char *title;
} properties[] = {
    {TS_PROPERTY_FORMAT, "format", NULL},
    {TS_PROPERTY_FORMAT_DETAIL, "format_detail", N_("Format")},
    {TS_PROPERTY_TRACER, "tracer", N_("Tracer")},
    {TS_PROPERTY_KERNEL, "kernel", N_("Kernel")},
    {TS_PROPERTY_MACHINE, "machine", N_("Machine")},
    {TS_PROPERTY_HOST, "host", N_("Host")},
    {TS_PROPERTY_CLOCK, "clock", N_("Clock")},
};

/* From a valid name to its count, since several classes may share one. */
static GTree *count_by_name(const TsStore *store)
{
    GTree *counts = g_tree_new_full((GCompareDataFunc)(GCallback)strcmp, NULL, g_free, NULL);
    for (guint i = 0; i < store->n_classes; i++) {
        const TsClass *klass = &store->classes[i];
        if (klass->count == 0 || (klass->flags & TS_CLASS_TRACK_EVENT))
            continue;
        char *name = g_utf8_make_valid(klass->name, -1);
        g_tree_insert(counts, name,
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(counts, name)) + klass->count));
    }
    return counts;
}

static void append_json_integer(GString *out, const char *key, gboolean is_known, gint64 value)
{
    if (is_known)
        g_string_append_printf(out, "  \"%s\": %" G_GINT64_FORMAT ",\n", key, value);
    else
        g_string_append_printf(out, "  \"%s\": null,\n", key);
}

static void append_json_gaps(GString *out, const GArray *notes)
{
    g_string_append(out, "  \"gaps\": [");
    for (guint i = 0; i < notes->len; i++) {
        const TsGapNote *note = &g_array_index(notes, TsGapNote, i);
        g_string_append_printf(out,
                               "%s\n    {\"cause\": \"%s\", \"count\": %u, \"first_ts_ns\": %" G_GINT64_FORMAT
                               ", \"longest_ns\": %" G_GINT64_FORMAT ", \"cpus\": [",
                               i ? "," : "", ts_gap_cause_name(note->cause), note->count, note->first_time,
                               note->longest_ns);
        for (guint k = 0; k < note->cpus->len; k++)
            g_string_append_printf(out, k ? ", %u" : "%u", g_array_index(note->cpus, guint, k));
        g_string_append(out, "]}");
    }
    g_string_append(out, notes->len ? "\n  ],\n" : "],\n");
}

static void append_json(GString *out, TsTrace *trace, GTree *counts, GStrv warnings)
{
    const TsStore *store = ts_trace_store(trace);
    g_string_append(out, "{\n");
    for (guint i = 0; i < G_N_ELEMENTS(properties); i++) {
        const char *value = ts_store_property(store, properties[i].property);
        g_string_append_printf(out, "  \"%s\": %s", properties[i].key, value ? "" : "null");
        if (value)
            ts_json_append_string(out, value);
        g_string_append(out, ",\n");
    }
    append_json_integer(out, "events", TRUE, ts_trace_count_events(trace));
    append_json_integer(out, "track_events", TRUE, ts_trace_count_track_events(trace));
    append_json_integer(out, "cpus", TRUE, store->n_cpus);
    append_json_integer(out, "tasks", TRUE, ts_trace_schedule(trace)->n_tasks);
    append_json_integer(out, "first_ts_ns", store->n_events > 0, store->first_time);
    append_json_integer(out, "last_ts_ns", store->n_events > 0, store->last_time);
    append_json_integer(out, "lost_events", TRUE, ts_trace_count_lost(trace));
    append_json_gaps(out, ts_trace_gap_notes(trace));
    g_string_append(out, "  \"event_counts\": {");
    for (GTreeNode *node = g_tree_node_first(counts); node; node = g_tree_node_next(node)) {
        g_string_append(out, g_tree_node_previous(node) ? ",\n    " : "\n    ");
        ts_json_append_string(out, g_tree_node_key(node));
        g_string_append_printf(out, ": %u", GPOINTER_TO_UINT(g_tree_node_value(node)));
    }
    g_string_append(out, "\n  },\n  \"warnings\": [");
    for (guint i = 0; warnings[i]; i++) {
        g_string_append(out, i ? ", " : "");
        ts_json_append_string(out, warnings[i]);
    }
    g_string_append(out, "]\n}\n");
}

/* Takes `value`. */
static void append_line(GString *out, const char *label, char *value)
{
    ts_append_padded(out, label, LABEL_WIDTH, FALSE);
    g_string_append_printf(out, " %s\n", value);
    g_free(value);
}

static void append_text(GString *out, TsTrace *trace, GTree *counts)
{
    const TsStore *store = ts_trace_store(trace);
    for (guint i = 0; i < G_N_ELEMENTS(properties); i++) {
        const char *value = ts_store_property(store, properties[i].property);
        if (value && properties[i].title)
            append_line(out, _(properties[i].title), ts_text_printable(value));
    }
    append_line(out, _("CPUs"), ts_format_count(store->n_cpus));
    append_line(out, _("Tasks"), ts_format_count(ts_trace_schedule(trace)->n_tasks));
    if (store->n_events > 0) {
        append_line(out, _("First event"), ts_format_time(store->first_time));
        append_line(out, _("Last event"), ts_format_time(store->last_time));
        append_line(out, _("Length"), ts_format_duration(store->last_time - store->first_time));
    }
    append_line(out, _("Lost events"), ts_describe_losses(trace));
    if (ts_trace_schedule(trace)->evidence & TS_HAS_SWITCHES)
        append_line(out, _("Coverage"), ts_describe_coverage(ts_trace_schedule(trace)));
    if (ts_trace_count_track_events(trace) > 0)
        append_line(out, _("Track events"), ts_format_count(ts_trace_count_track_events(trace)));
    append_line(out, _("Events"), ts_format_count(ts_trace_count_events(trace)));
    for (GTreeNode *node = g_tree_node_first(counts); node; node = g_tree_node_next(node)) {
        g_autofree char *count = ts_format_count(GPOINTER_TO_UINT(g_tree_node_value(node)));
        g_autofree char *name = ts_text_printable(g_tree_node_key(node));
        ts_append_padded(out, count, LABEL_WIDTH - 1, TRUE);
        g_string_append_printf(out, "  %s\n", name);
    }
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autoptr(TsArguments) arguments = ts_arguments_new(&info_command, TS_ARGUMENTS_LOAD | TS_ARGUMENTS_JSON);
    if (!ts_arguments_parse(arguments, argc, argv, 1, 1, error))
        return TS_EXIT_USAGE;
    g_autoptr(TsTrace) trace = ts_arguments_load(arguments, ts_arguments_operand(arguments, 0), error);
    if (!trace)
        return TS_EXIT_UNUSABLE;
    g_auto(GStrv) warnings = ts_list_all_warnings(trace, NULL);
    /* Loading has printed the trace's own. */
    for (guint i = g_strv_length((GStrv)ts_trace_warnings(trace)); warnings[i]; i++)
        ts_print_warning("%s: %s", ts_trace_path(trace), warnings[i]);
    g_autoptr(GTree) counts = count_by_name(ts_trace_store(trace));
    g_autoptr(GString) out = g_string_new(NULL);
    if (ts_arguments_output(arguments)->format == TS_OUTPUT_JSON)
        append_json(out, trace, counts, warnings);
    else
        append_text(out, trace, counts);
    fputs(out->str, stdout);
    return ts_output_finish(stdout, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}

static const TsCommand info_command = {"info", "TRACE", N_("Tell what a trace holds"), TS_COMMAND_INFO, run};
TS_REGISTER(ts_command_register, info_command)
