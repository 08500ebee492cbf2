/* Finding one's way among the passes of the layer. */
#include "analyses/balance/balance.h"

#include "base/containers.h"
#include "base/ordering.h"

TsPassRef ts_pass_caller(const TsBalance *balance, TsPassRef pass)
{
    const guint depth = ts_pass_slice(balance, pass)->depth;
    while (ts_pass_slice(balance, pass)->depth >= depth)
        pass.slice--;
    return pass;
}

guint ts_pass_end_of_calls(const TsBalance *balance, TsPassRef pass)
{
    const TsSlices *slices = balance->cpus[pass.cpu].slices;
    guint end = pass.slice + 1;
    while (end < slices->n && slices->items[end].depth > slices->items[pass.slice].depth)
        end++;
    return end;
}

TsTarget ts_pass_target(const TsBalance *balance, TsPassRef pass)
{
    const TsSlice *slice = ts_pass_slice(balance, pass);
    return (TsTarget){.range = {slice->begin, slice->end},
                      .cpu = pass.cpu,
                      .task = TS_NO_TASK,
                      .event = slice->event,
                      .lane = "balance"};
}

static const TsSlice *search_at(const TsCpuBalance *cpu, guint i)
{
    return &cpu->slices->items[g_array_index(cpu->searches, guint, i)];
}

/* Returns the first of them, and how many there are in `count`. */
static guint find_searches(const TsCpuBalance *cpu, TsRange range, guint *count)
{
    const guint first = TS_BISECT(i, 0, cpu->searches->len, search_at(cpu, i)->end <= range.begin);
    *count = TS_BISECT(i, first, cpu->searches->len, search_at(cpu, i)->begin < range.end) - first;
    return first;
}

guint ts_balance_count_searches(const TsBalance *balance, TsRange range)
{
    guint total = 0;
    for (guint cpu = 0, count; cpu < balance->n_cpus; cpu++) {
        find_searches(&balance->cpus[cpu], range, &count);
        total += count;
    }
    return total;
}

static gint compare_starts(gconstpointer a, gconstpointer b, gpointer balance)
{
    return TS_COMPARE(ts_pass_slice(balance, *(const TsPassRef *)a)->begin,
                      ts_pass_slice(balance, *(const TsPassRef *)b)->begin);
}

GArray *ts_balance_list_searches(const TsBalance *balance, TsRange range)
{
    GArray *passes = TS_ARRAY_OF(TsPassRef);
    for (guint cpu = 0, count; cpu < balance->n_cpus; cpu++) {
        const guint first = find_searches(&balance->cpus[cpu], range, &count);
        for (guint i = first; i < first + count; i++) {
            const TsPassRef pass = {cpu, g_array_index(balance->cpus[cpu].searches, guint, i)};
            g_array_append_val(passes, pass);
        }
    }
    g_array_sort_with_data(passes, compare_starts, (gpointer)balance);
    return passes;
}
