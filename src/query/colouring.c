#include "query/colouring.h"

#include "base/containers.h"

#include <stdlib.h>

/* n_names if it is not among them. */
static guint find_name(const TsColouring *colouring, TsNameHash name)
{
    guint i = 0;
    while (i < colouring->n_names && colouring->names[i] != name)
        i++;
    return i;
}

TsColouring ts_colouring_of(TsTrace *a, TsTrace *b)
{
    TsTrace *const traces[] = {a, b};
    TsBusyName names[G_N_ELEMENTS(traces) * TS_N_BUSIEST_NAMES];
    guint n_names = 0;
    for (guint i = 0; i < G_N_ELEMENTS(traces); i++)
        for (guint rank = 0; traces[i] && rank < ts_trace_ranking(traces[i])->n_names; rank++)
            names[n_names++] = ts_trace_ranking(traces[i])->names[rank];
    qsort(names, n_names, sizeof *names, ts_compare_busy_names);
    TsColouring colouring = {0};
    for (guint i = 0; i < n_names && colouring.n_names < TS_N_STRONG_HUES; i++)
        if (find_name(&colouring, names[i].name) == colouring.n_names)
            colouring.names[colouring.n_names++] = names[i].name;
    return colouring;
}

static TsTint tint_of(const TsColouring *colouring, TsNameHash name, guint n_busier_namesakes)
{
    const guint rank = find_name(colouring, name);
    return (TsTint){.hue = rank < colouring->n_names ? rank : TS_N_STRONG_HUES + name % TS_N_MUTED_HUES,
                    .shade = n_busier_namesakes % TS_N_SHADES};
}

TsTint ts_task_tint(const TsColouring *colouring, TsTrace *trace, guint task)
{
    const TsTaskRank *rank = &ts_trace_ranking(trace)->tasks[task];
    return tint_of(colouring, rank->name, rank->n_busier_namesakes);
}

GArray *ts_list_task_tints(const TsColouring *colouring, TsTrace *trace)
{
    const guint n_tasks = ts_trace_schedule(trace)->n_tasks;
    GArray *tints = g_array_set_size(TS_ARRAY_OF(TsTint), n_tasks);
    for (guint task = 0; task < n_tasks; task++)
        g_array_index(tints, TsTint, task) = ts_task_tint(colouring, trace, task);
    return tints;
}

TsTint ts_name_tint(const TsColouring *colouring, const char *name, guint n_busier_namesakes)
{
    return tint_of(colouring, ts_name_hash(name), n_busier_namesakes);
}
