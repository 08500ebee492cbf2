/* What a reader should know beside the changes. */
#include "compare/change.h"

/* Beyond this, a percentage is no help. */
#define MAX_QUOTED_PERCENT 1000

/* Takes `note`, and says nothing twice. */
static void add_note(TsComparison *comparison, char *note)
{
    if (!note || g_ptr_array_find_with_equal_func(comparison->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(comparison->notes, note);
}

typedef gboolean (*RunTest)(const TsRunDigest *run, gconstpointer data);

/* "B" if all of a side's runs pass the test, else the first that does; NULL if none does. */
static char *name_runs(const TsComparison *comparison, TsSide side, RunTest test, gconstpointer data)
{
    const TsRunDigest *first = NULL;
    guint count = 0;
    TS_FOR_EACH_POINTER (const TsRunDigest, run, comparison->runs[side]) {
        if (test(run, data) && count++ == 0)
            first = run;
    }
    if (count == 0 || count == comparison->runs[side]->len)
        return g_strdup(count > 0 ? ts_side_letter(side) : NULL);
    return count == 1 ? g_strdup(first->title)
                      : g_strdup_printf(_("%s (one of %u such runs)"), first->title, count);
}

static gboolean is_partly_traced(const TsRunDigest *run, gconstpointer data)
{
    return run->is_partly_traced;
}

static gboolean has_only_losses(const TsRunDigest *run, gconstpointer data)
{
    return run->has_losses && !run->is_partly_traced;
}

static gboolean has_foreign_clock(const TsRunDigest *run, gconstpointer data)
{
    return run->has_foreign_clock;
}

static gboolean lacks_events(const TsRunDigest *run, gconstpointer metric)
{
    return run->metrics[((const TsMetric *)metric)->index].lack != NULL;
}

static void note_gaps(TsComparison *comparison, TsSide side)
{
    g_autofree char *partial = name_runs(comparison, side, is_partly_traced, NULL);
    g_autofree char *lossy = name_runs(comparison, side, has_only_losses, NULL);
    g_autofree char *foreign = name_runs(comparison, side, has_foreign_clock, NULL);
    if (partial)
        add_note(
            comparison,
            g_strdup_printf(_("%s is only partly traced. Totals that a gap may have lowered are lower bounds, "
                              "and its latencies are those of the waits that it shows."),
                            partial));
    if (lossy)
        add_note(
            comparison,
            g_strdup_printf(_("%s lost events. Totals that this may have lowered are lower bounds."), lossy));
    if (foreign)
        add_note(comparison, g_strdup_printf(_("The clock of %s does not count nanoseconds."), foreign));
}

static void note_lack(TsComparison *comparison, const TsMetric *metric)
{
    gboolean is_told = FALSE;
    const char *lacks[TS_N_SIDES] = {0};
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        TS_FOR_EACH_POINTER (const TsRunDigest, run, comparison->runs[side]) {
            is_told |= run->metrics[metric->index].has_figures;
            lacks[side] = lacks[side] ? lacks[side] : run->metrics[metric->index].lack;
        }
    }
    for (TsSide side = 0; is_told && side < TS_N_SIDES; side++) {
        g_autofree char *who = name_runs(comparison, side, lacks_events, metric);
        if (who)
            add_note(comparison, g_strdup_printf(g_str_equal(who, ts_side_letter(side))
                                                     ? _("Not compared: %s, since %s lacks %s.")
                                                     : _("Compared in fewer runs: %s, since %s lacks %s."),
                                                 metric->topic, who, lacks[side]));
    }
}

static gboolean tells_metric(const TsRunDigest *run, gconstpointer metric)
{
    return run->metrics[((const TsMetric *)metric)->index].is_told;
}

/* The owners that one side's runs have no rows of, though they have the report's events. */
static void note_unrecorded(TsComparison *comparison, const TsMetric *metric)
{
    g_autoptr(GHashTable) lacking = g_hash_table_new(g_str_hash, g_str_equal);
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_autofree char *telling = name_runs(comparison, side, tells_metric, metric);
        TS_FOR_EACH_POINTER (const TsChange, change, comparison->changes)
            if (telling && change->metric == metric && change->sides[side].n_telling == 0)
                g_hash_table_insert(lacking, (gpointer)change->subject->owner, (gpointer)ts_side_letter(side));
    }
    g_autoptr(GList) owners = g_list_sort(g_hash_table_get_keys(lacking), (GCompareFunc)g_strcmp0);
    for (const GList *link = owners; link; link = link->next)
        add_note(comparison,
                 metric->report->comparing.word_unrecorded(link->data, g_hash_table_lookup(lacking, link->data),
                                                           g_hash_table_size(lacking)));
}

static void note_mixed_runs(TsComparison *comparison)
{
    gboolean has_waking = FALSE;
    gboolean lacks_waking = FALSE;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
        TS_FOR_EACH_POINTER (const TsRunDigest, run, comparison->runs[side]) {
            has_waking |= run->has_wakeups && run->has_waking;
            lacks_waking |= run->has_wakeups && !run->has_waking;
            if (!g_hash_table_add(paths, run->path))
                add_note(comparison,
                         g_strdup_printf(
                             _("%s has a run more than once, so its runs seem to agree better than they do."),
                             ts_side_letter(side)));
        }
    }
    if (has_waking && lacks_waking)
        add_note(comparison, g_strdup(_("Not every trace has sched_waking, with which waits start earlier.")));
}

static char *describe_reach(const TsComparison *comparison)
{
    if (!ts_comparison_is_repeated(comparison))
        return g_strdup(_("One run a side is not a repeated experiment: a significant change tells these two "
                          "runs apart, not their systems."));
    const double percent = ts_least_detectable_percent(comparison);
    if (!(percent < MAX_QUOTED_PERCENT))
        return g_strdup(ts_comparison_has_few_runs(comparison)
                            ? _("There are too few runs to tell any but a gross change.")
                            : _("The runs vary too much to tell any but a gross change."));
    return g_strdup_printf(
        ts_comparison_has_few_runs(comparison)
            ? _("There are too few runs to tell a change below about %.0f %% in a typical figure.")
            : _("These runs would have shown a change of about %.0f %% in a typical figure."),
        percent);
}

static char *describe_side(const TsComparison *comparison, TsSide side)
{
    const GPtrArray *runs = comparison->runs[side];
    if (runs->len == 1)
        return g_strdup_printf(_("%s is %s."), ts_side_letter(side),
                               ((const TsRunDigest *)runs->pdata[0])->title);
    if (!comparison->shown[side])
        return g_strdup_printf(_("%s is %u runs, which came through pipes and so give no instances or causes."),
                               ts_side_letter(side), runs->len);
    return g_strdup_printf(_("%s is %u runs, with instances and causes from %s."), ts_side_letter(side),
                           runs->len, comparison->shown[side]->title);
}

void ts_note_comparison(TsComparison *comparison)
{
    gboolean is_any_significant = FALSE;
    gboolean is_any_notable = FALSE;
    TS_FOR_EACH_POINTER (const TsChange, change, comparison->changes) {
        is_any_significant |= change->is_significant;
        is_any_notable |= ts_change_is_notable(change);
    }
    if (!is_any_significant)
        add_note(comparison, g_strdup(is_any_notable ? _("No test found a significant change. An outlier, or a "
                                                         "subject that only one side has, is listed as a fact.")
                                                     : _("Nothing changed significantly.")));
    for (TsSide side = 0; side < TS_N_SIDES; side++)
        note_gaps(comparison, side);
    for (guint i = 0; i < ts_count_metrics(); i++) {
        const TsMetric *metric = ts_metric(i);
        note_lack(comparison, metric);
        if (metric->report && metric->report->comparing.word_unrecorded && metric->flags & TS_METRIC_LEADS)
            note_unrecorded(comparison, metric);
    }
    note_mixed_runs(comparison);
    if (!is_any_significant || ts_comparison_has_few_runs(comparison))
        add_note(comparison, describe_reach(comparison));
    g_autofree char *a = describe_side(comparison, TS_SIDE_A);
    g_autofree char *b = describe_side(comparison, TS_SIDE_B);
    add_note(comparison, g_strjoin(" ", a, b, NULL));
}
