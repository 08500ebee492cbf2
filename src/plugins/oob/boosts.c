/* Priority inheritance: a waiter raises the lock's owner. A lock's ceiling does so with no waiter. */
#include "analysis.h"

#define BOOST_WEIGHT 0.85
#define LABEL_SIZE 128

const TsPluginColumn oob_boost_columns[] = {
    {"ts_ns", N_("Time"), TS_PLUGIN_COLUMN_TIME},
    {"duration_ns", N_("Duration"), TS_PLUGIN_COLUMN_DURATION},
    {"tid", N_("TID"), TS_PLUGIN_COLUMN_ID},
    {"comm", N_("Owner"), TS_PLUGIN_COLUMN_TASK_NAME},
    {"own_priority", N_("Own priority"), TS_PLUGIN_COLUMN_ID, 0,
     N_("On the core’s own scale: larger is more urgent")},
    {"priority", N_("Raised to"), TS_PLUGIN_COLUMN_ID},
    {"waiter_tid", N_("Waiter’s TID"), TS_PLUGIN_COLUMN_ID},
    {"waiter_comm", N_("Waiter"), TS_PLUGIN_COLUMN_TASK_NAME, 0,
     N_("None if a lock’s ceiling raised the owner")},
    {0},
};

static void on_acquire(void *state, const TsPluginEvent *event)
{
    Cpu *cpu = cpu_of(state, event);
    Thread *thread = meet_thread(state, event->tid, event->time);
    if (cpu && thread) {
        cpu->acquirer = thread;
        thread->wants_lock = TRUE;
        thread->lock_holder = NO_ID;
    }
}

static void on_return(void *state, const TsPluginEvent *event)
{
    Cpu *cpu = cpu_of(state, event);
    if (cpu && cpu->acquirer) {
        cpu->acquirer->wants_lock = FALSE;
        cpu->acquirer = NULL;
    }
}

static void on_priority(void *state, const TsPluginEvent *event)
{
    Analysis *analysis = state;
    const Cpu *cpu = cpu_of(analysis, event);
    Thread *owner =
        meet_thread(analysis, dialect.identify(analysis->identities, event, FIELD_SUBJECT), event->time);
    const gint64 prio = integer_of(event, FIELD_VALUE, NO_VALUE);
    if (!cpu || !owner || prio == NO_VALUE)
        return;
    const gboolean is_inherited = cpu->acquirer && cpu->acquirer != owner;
    const gboolean is_boost =
        is_inherited || (dialect.is_ceiling && prio > owner->prio && dialect.is_ceiling(analysis, event));
    /* Later boosts go on down a chain of locks. */
    if (is_inherited && cpu->acquirer->lock_holder == NO_ID)
        cpu->acquirer->lock_holder = owner->tid;
    if (owner->boost != NO_INDEX) {
        Boost *open = &g_array_index(analysis->boosts, Boost, owner->boost);
        if (!host->has_loss(analysis->trace, owner->cpu, open->place.begin, event->time))
            open->place.end = event->time;
        if (open->own_prio == NO_VALUE && !is_boost)
            open->own_prio = prio;
    }
    owner->boost = is_boost ? analysis->boosts->len : NO_INDEX;
    const Boost boost = {owner,
                         is_inherited ? cpu->acquirer : NULL,
                         {event->time, NO_TIME, owner->tid, owner->cpu},
                         prio,
                         owner->prio};
    if (is_boost)
        g_array_append_val(analysis->boosts, boost);
    else
        owner->prio = prio;
}

const Rule boost_rules[] = {{ON_LOCK, on_acquire}, {ON_RETURN, on_return}, {ON_PRIORITY, on_priority}, {0}};

static int compare_boosts(gconstpointer a, gconstpointer b)
{
    return COMPARE(length_of(((const Boost *)b)->place), length_of(((const Boost *)a)->place));
}

static void report_longest(const Analysis *analysis, const Boost *longest)
{
    guint count = 0;
    for (guint i = 0; i < analysis->boosts->len; i++) {
        const Boost *boost = &g_array_index(analysis->boosts, Boost, i);
        count += boost->waiter && boost->owner == longest->owner;
    }
    g_autofree char *text = g_strdup_printf(
        ngettext("%1$s was boosted, and kept %2$s waiting %3$s for a lock",
                 "%1$s was boosted %4$u times, and kept %2$s waiting up to %3$s for a lock", count),
        longest->owner->name, longest->waiter->name, duration_text(length_of(longest->place)).text, count);
    host->add_finding(analysis->trace, &dialect.reports.boosts, longest->place, BOOST_WEIGHT, text);
}

void boosts_finish(Analysis *analysis)
{
    const Boost *boosts = (const Boost *)analysis->boosts->data;
    for (guint i = 0; i < analysis->boosts->len; i++) {
        char label[LABEL_SIZE];
        if (boosts[i].waiter)
            g_snprintf(label, sizeof label, _("Priority %d for %s"), (int)boosts[i].prio,
                       boosts[i].waiter->name);
        else
            g_snprintf(label, sizeof label, _("Ceiling of %d"), (int)boosts[i].prio);
        if (boosts[i].place.end != NO_TIME || boosts[i].owner->boost == i)
            host->add_mark(analysis->trace, &dialect.lanes.boosts, boosts[i].place, label, 0);
    }
    g_array_sort(analysis->boosts, compare_boosts);
    guint longest = 0;
    while (longest < analysis->boosts->len && !boosts[longest].waiter)
        longest++;
    if (longest < analysis->boosts->len && boosts[longest].place.end != NO_TIME)
        report_longest(analysis, &boosts[longest]);
}

void oob_list_boosts(const void *state, TsPluginTable *table, int64_t begin, int64_t end)
{
    const Analysis *analysis = state;
    for (guint i = 0; i < analysis->boosts->len; i++) {
        const Boost *boost = &g_array_index(analysis->boosts, Boost, i);
        const Thread *waiter = boost->waiter;
        if (!wants(table, boost->place) &&
            !(waiter && host->wants(table, boost->place.begin, waiter->tid, boost->place.cpu)))
            continue;
        const TsPluginCell cells[] = {
            ts_plugin_integer(boost->place.begin),
            cell_of(length_of(boost->place)),
            ts_plugin_integer(boost->owner->tid),
            ts_plugin_text(boost->owner->name),
            cell_of(boost->own_prio),
            ts_plugin_integer(boost->prio),
            cell_of(waiter ? waiter->tid : NO_VALUE),
            ts_plugin_text(waiter ? waiter->name : NULL),
        };
        host->add_row(table, cells, boost->place);
    }
}
