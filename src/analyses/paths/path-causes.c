#include "analyses/paths/path-causes.h"

#include "analyses/waits/wait-selection.h"
#include "base/units.h"

GArray *ts_path_causes(const TsPaths *paths, guint task, TsRange range, TsPathGuesses *guesses,
                       GCancellable *cancellable)
{
    g_autoptr(TsCauseSums) sums = ts_cause_sums_new();
    const TsPathGuesses own = ts_path(paths, task, range, ts_cause_sums_sink(sums), cancellable);
    if (guesses)
        *guesses |= own;
    return ts_cause_sums_take(sums);
}

void ts_path_add_chart(TsTrace *trace, guint task, TsRange range, const char *name, GPtrArray *charts)
{
    g_autoptr(GArray) causes = ts_path_causes(ts_paths(trace, NULL), task, range, NULL, NULL);
    g_autofree char *length = ts_format_duration(ts_range_length(range));
    g_autofree char *title = g_strdup_printf(_("Why %s took %s"), name, length);
    if (causes->len > 0)
        g_ptr_array_add(charts, ts_causes_chart(trace, causes, TS_CHART_BREAKDOWN, title, ts_part_narrate));
}

GStrv ts_path_describe_guesses(TsPathGuesses guesses)
{
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();
    if (guesses & TS_PATH_GUESSES_WAKER)
        g_strv_builder_add(sentences, ts_describe_inferred_wakers());
    if (guesses & TS_PATH_GUESSES_RAISE)
        g_strv_builder_add(sentences,
                           _("The trace lacks softirq_raise, so what caused a NET_RX softirq is inferred "
                             "from what ran just before it."));
    return g_strv_builder_end(sentences);
}

void ts_table_note_path_guesses(TsTable *table, TsPathGuesses guesses)
{
    g_auto(GStrv) sentences = ts_path_describe_guesses(guesses);
    for (char **sentence = sentences; *sentence; sentence++)
        ts_table_add_note(table, "%s", *sentence);
}
