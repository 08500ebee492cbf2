/* The sums of each thread. */
#include "analysis.h"

const TsPluginColumn oob_thread_columns[] = {
    {"tid", N_("TID"), TS_PLUGIN_COLUMN_ID},
    {"comm", N_("Thread"), TS_PLUGIN_COLUMN_TASK_NAME, TS_PLUGIN_SUBJECT},
    {"policy", N_("Policy"), TS_PLUGIN_COLUMN_TEXT, 0, N_("The last in the trace")},
    {"priority", N_("Priority"), TS_PLUGIN_COLUMN_ID, 0,
     N_("The last, on the core’s own scale: larger is more urgent")},
    {"oob_run_ns", N_("Out of band"), TS_PLUGIN_COLUMN_DURATION, TS_PLUGIN_TOTAL,
     N_("Time between a switch-in and a switch-out by the core, interrupts included")},
    {"switch_ins", N_("Switch-ins"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_TOTAL},
    {"preempted", N_("Left ready"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_DETAIL,
     N_("Switch-outs while it could still run: preempted or throttled")},
    {"relaxes", N_("Relaxes"), TS_PLUGIN_COLUMN_COUNT},
    {"unexpected_relaxes", N_("Unexpected"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_TOTAL,
     N_("Relaxes that were not requested, and are not part of its start-up or exit")},
    {"faults", N_("Faults"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_DETAIL},
    {"boosts", N_("Boosts"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_TOTAL},
    {"period_ns", N_("Period"), TS_PLUGIN_COLUMN_DURATION},
    {"overruns", N_("Overruns"), TS_PLUGIN_COLUMN_COUNT, TS_PLUGIN_TOTAL},
    {"wakeups", N_("Wake-ups"), TS_PLUGIN_COLUMN_COUNT},
    {"wake_latency_max_ns", N_("Worst wait"), TS_PLUGIN_COLUMN_DURATION, TS_PLUGIN_LEVEL,
     N_("The longest from a wake-up to running")},
    {0},
};

typedef struct {
    const Thread *thread;
    gint64 run_ns;
    guint switch_ins;
    guint preempted;
    guint relaxes;
    guint unexpected;
    guint faults;
    guint boosts;
    gint64 period; /* or NO_VALUE */
    gint64 overruns;
    guint wakeups;
    TsPluginPlace worst_wait;
} Account;

static void add_runs(Account *account, TsPluginTable *table, gint64 begin, gint64 end)
{
    const Thread *thread = account->thread;
    for (size_t i = 0; i < thread->n_runs; i++) {
        const TsPluginRun *run = &thread->runs[i];
        const TsPluginPlace wait = {run->woken, run->begin, thread->tid, run->cpu};
        account->preempted += run->is_left_ready && host->wants(table, run->left, thread->tid, run->cpu);
        if (run->begin == NO_TIME || !host->wants(table, NO_TIME, thread->tid, run->cpu))
            continue;
        account->switch_ins += host->wants(table, run->begin, thread->tid, run->cpu);
        if (run->end != NO_TIME)
            account->run_ns += MAX(MIN(run->end, end) - MAX(run->begin, begin), 0);
        if (run->woken != NO_TIME && wants(table, wait)) {
            account->wakeups++;
            account->worst_wait = length_of(wait) > length_of(account->worst_wait) ? wait : account->worst_wait;
        }
    }
}

static void add_cycles(Account *account, TsPluginTable *table)
{
    g_autoptr(GArray) cycles = g_array_new(FALSE, FALSE, sizeof(Cycle));
    cycles_list(host->trace_of(table), account->thread, cycles);
    for (guint i = 0; i < cycles->len; i++) {
        const Cycle *cycle = &g_array_index(cycles, Cycle, i);
        account->period = cycle->own.period;
        if (cycle_overruns(cycle) > 0 &&
            host->wants(table, cycle->own.release, account->thread->tid, cycle->own.cpu))
            account->overruns += cycle_overruns(cycle);
    }
}

static guint count_wanted(TsPluginTable *table, const GArray *places)
{
    guint n = 0;
    for (guint i = 0; i < places->len; i++)
        n += wants(table, g_array_index(places, TsPluginPlace, i));
    return n;
}

static Account account_for(const Thread *thread, TsPluginTable *table, gint64 begin, gint64 end)
{
    Account account = {thread, .period = NO_VALUE, .worst_wait = {NO_TIME, NO_TIME, thread->tid, NO_ID}};
    add_runs(&account, table, begin, end);
    add_cycles(&account, table);
    /* A thread that catches up has late cycles that overlap, and would count a period more than once. */
    if (thread->misses->len > 0)
        account.overruns = count_wanted(table, thread->misses);
    account.faults = count_wanted(table, thread->faults);
    return account;
}

static void add_row(const Analysis *analysis, TsPluginTable *table, const Account *account)
{
    const Thread *thread = account->thread;
    char policy[OOB_POLICY_NAME_SIZE];
    const TsPluginCell cells[] = {
        ts_plugin_integer(thread->tid),
        ts_plugin_text(thread->name),
        ts_plugin_text(oob_policy_name(thread->policy, policy)),
        cell_of(thread->prio),
        ts_plugin_integer_if(analysis->has_switches, account->run_ns),
        ts_plugin_integer_if(analysis->has_switches, account->switch_ins),
        ts_plugin_integer_if(analysis->has_switches, account->preempted),
        ts_plugin_integer_if(analysis->knows_relaxes, account->relaxes),
        ts_plugin_integer_if(analysis->knows_relaxes, account->unexpected),
        ts_plugin_integer_if(analysis->knows_faults, account->faults),
        ts_plugin_integer_if(analysis->has_priorities, account->boosts),
        cell_of(account->period),
        ts_plugin_integer_if(account->period != NO_VALUE || analysis->knows_misses, account->overruns),
        ts_plugin_integer_if(analysis->has_switches && analysis->has_resumes, account->wakeups),
        cell_of(length_of(account->worst_wait)),
    };
    host->add_row(table, cells, account->worst_wait);
}

/* Those with something wrong first, then the busiest. */
static int compare_accounts(gconstpointer a, gconstpointer b)
{
    const Account *x = a;
    const Account *y = b;
    const int by_trouble = COMPARE(y->overruns || y->unexpected, x->overruns || x->unexpected);
    return by_trouble ? by_trouble : COMPARE(y->run_ns, x->run_ns);
}

void oob_list_threads(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Account));
    Account *accounts = (Account *)g_array_set_size(list, analysis->threads->len)->data;
    for (guint i = 0; i < list->len; i++)
        accounts[i] = account_for(analysis->threads->pdata[i], table, begin, end);
    for (guint i = 0; i < analysis->relaxes->len; i++) {
        const Relax *relax = &g_array_index(analysis->relaxes, Relax, i);
        const gboolean counts = wants(table, relax->place);
        accounts[relax->thread->index].relaxes += counts;
        accounts[relax->thread->index].unexpected += counts && relax->kind == RELAX_UNEXPECTED;
    }
    for (guint i = 0; i < analysis->boosts->len; i++) {
        const Boost *boost = &g_array_index(analysis->boosts, Boost, i);
        accounts[boost->owner->index].boosts += boost->waiter && wants(table, boost->place);
    }
    g_array_sort(list, compare_accounts);
    for (guint i = 0; i < list->len; i++) {
        const Thread *thread = accounts[i].thread;
        if (accounts[i].switch_ins > 0 || host->wants(table, NO_TIME, thread->tid, thread->cpu))
            add_row(analysis, table, &accounts[i]);
    }
}
