#include "readers/text/forms.h"

#include "base/text-forms.h"
#include "readers/text/pattern.h"

G_STATIC_ASSERT(TS_TEXT_FORM_MAX_CONVERSIONS < TS_PATTERN_MAX_STEPS);

enum {
    MAX_FORMS = TS_MAX_TEXT_FORMS
};

typedef struct {
    const char *events; /* "a|b" */
    const char *forms[MAX_FORMS];
    const char *essential; /* an integer field without which the line is not understood */
} Listing;

/* Events that print plain key=value pairs under their fields' own names need no listing. */
static const Listing listings[] = {
    {"sched_switch",
     {"prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%v ==> next_comm=%s next_pid=%d next_prio=%d%*",
      "prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%v next_comm=%s next_pid=%d next_prio=%d%*",
      "%s{prev_comm}:%d{prev_pid} [%d{prev_prio}] %w{prev_state} ==> %s{next_comm}:%d{next_pid} "
      "[%d{next_prio}]%*"},
     "next_pid"},
    {"sched_waking|sched_wakeup|sched_wakeup_new",
     {"comm=%s pid=%d prio=%d target_cpu=%d%*", "comm=%s pid=%d prio=%d success=%d target_cpu=%d%*",
      "%s{comm}:%d{pid} [%d{prio}] CPU:%d{target_cpu}",
      "%s{comm}:%d{pid} [%d{prio}] success=%d CPU:%d{target_cpu}",
      /* From a trace-cmd or perf that is older than the kernel. */
      "%s{comm}:%d{pid} [%d{prio}]<CANT FIND FIELD success> CPU:%d{target_cpu}"},
     "pid"},
    {"sched_stat_runtime",
     {"comm=%s pid=%d runtime=%v [ns] vruntime=%v [ns]", "comm=%s pid=%d runtime=%v [ns]"}},
    {"sched_stat_wait|sched_stat_sleep|sched_stat_iowait|sched_stat_blocked", {"comm=%s pid=%d delay=%v [ns]"}},
    {"sched_process_fork", {"comm=%s{parent_comm} pid=%d{parent_pid} child_comm=%s child_pid=%d"}, "child_pid"},
    {"sched_process_exec", {"filename=%s pid=%d old_pid=%d"}},
    {"sched_blocked_reason",
     {"pid=%d iowait=%d{io_wait} caller=%s delay=%v", "pid=%d iowait=%d{io_wait} caller=%s"}},
    {"sched_util_est_task",
     {"comm=%s pid=%d cpu=%d util_avg=%v util_est_ewma=%v{est_ewma} util_est_enqueued=%v{est_enqueued}"}},
    {"task_newtask", {"pid=%d comm=%s clone_flags=%x oom_score_adj=%d"}},
    {"task_rename",
     {"pid=%d oldcomm=%s newcomm=%s oom_score_adj=%d", "oldcomm=%s newcomm=%s oom_score_adj=%d"}},

    {"irq_handler_entry", {"irq=%d name=%s"}},
    {"irq_handler_exit", {"irq=%d ret=handled%1{ret}", "irq=%d ret=unhandled%0{ret}"}},
    {"softirq_raise|softirq_entry|softirq_exit", {"vec=%d [action=%w]"}},
    {"ipi_raise", {"target_mask=%w{target_cpus} (%s{reason})"}},
    {"ipi_entry|ipi_exit", {"(%s{reason})"}},
    {"workqueue_queue_work", {"work struct=%v{work}%*"}},
    {"workqueue_execute_start|workqueue_execute_end|workqueue_activate_work",
     {"work struct %v{work}: function %f{function}", "work struct %v{work}%*"}},
    {"signal_generate", {"sig=%d errno=%d code=%d comm=%s pid=%d grp=%d{group} res=%d{result}"}},
    {"rcu_utilization", {"s=%s", "%s{s}"}},
    {"sys_enter", {"NR %d{id} (%s{args})"}},
    {"sys_exit", {"NR %d{id} = %v{ret}"}},

    {"cpu_frequency_limits", {"min=%v{min_freq} max=%v{max_freq} cpu_id=%d"}},
    {"cpu_idle_miss", {"cpu_id=%d state=%v type=below%1{below}", "cpu_id=%d state=%v type=above%0{below}"}},
    {"clock_set_rate|clock_enable|clock_disable", {"%w{name} state=%v cpu_id=%d"}},
    {"suspend_resume", {"%s{action}[%d{val}] begin%1{start}", "%s{action}[%d{val}] end%0{start}"}},
    {"cpuhp_enter|cpuhp_multi_enter", {"cpu: %d{cpu} target: %d{target} step: %d{idx} (%f{fun})"}},
    {"cpuhp_exit", {"cpu: %d{cpu}  state: %d{state} step: %d{idx} ret: %d{ret}"}},
    {"sched_cpu_hotplug",
     {"cpu %d{affected_cpu} online%1{status} error=%d", "cpu %d{affected_cpu} offline%0{status} error=%d"}},

    {"print", {"ip=%w buf=%s", "ip=%w buf=", "ip=%w (%w) buf=%s", "%w{ip}: %s{buf}", "%s{buf}"}},
    {"bprint|bputs", {"%w{ip}: %+{buf}"}},
    {"function", {"%f{ip} <-- %f{parent_ip}", "%f{ip} <-%f{parent_ip}", "ip=%w parent_ip=%f", "%f{ip}"}},
    {"funcgraph_entry", {"func=%f depth=%d%*"}},
    {"funcgraph_exit",
     {"func=%f depth=%d overrun=%v calltime=%x rettime=%x",
      "func=%f calltime=%x rettime=%x overrun=%v depth=%d",
      "func=%f retval=%v depth=%d overrun=%v calltime=%x rettime=%x"}},

    {"thread_noise", {"%s{comm}:%d{pid} start %t{start} duration %v{duration} ns"}},
    {"irq_noise", {"%s{desc}:%d{vector} start %t{start} duration %v{duration} ns"}},
    {"softirq_noise", {"%w:%d{vector} start %t{start} duration %v{duration} ns"}},
    {"nmi_noise", {"start %t{start} duration %v{duration} ns"}},
    {"sample_threshold", {"start %t{start} duration %v{duration} ns interference %v{interference}"}},

    /* The lines of tracers. The kernel prints no event's name before them; the last form is trace-cmd's. */
    {"context_switch",
     {"%d{prev_pid}:%d{prev_prio}:%w{prev_state} ==> [%d{next_cpu}] %d{next_pid}:%d{next_prio}:%w{next_state} "
      "%s{next_comm}",
      "%d{prev_pid}:%d{prev_prio}:%d{prev_state}  ==> %d{next_pid}:%d{next_prio}:%d{next_state} "
      "[%d{next_cpu}]"}},
    {"wakeup",
     {"%d{prev_pid}:%d{prev_prio}:%w{prev_state}   + [%d{next_cpu}] %d{next_pid}:%d{next_prio}:%w{next_state} "
      "%s{next_comm}",
      "%d{prev_pid}:%d{prev_prio}:%d{prev_state}  ==+ %d{next_pid}:%d{next_prio}:%d{next_state} "
      "[%d{next_cpu}]"}},
    {"timerlat",
     {"#%d{seqnum}%_context%_irq%0{context} timer_latency%_%v{timer_latency} ns",
      "#%d{seqnum}%_context%_thread%1{context} timer_latency%_%v{timer_latency} ns",
      "#%d{seqnum}%_context%_user-ret%2{context} timer_latency%_%v{timer_latency} ns",
      "seq:%d{seqnum}\tcontext:%d{context}\ttimer_latency:%v{timer_latency}"}},
    {"osnoise",
     {"%d{runtime}%d{noise}%_%w%d{max_sample}%d{hw_count}%d{nmi_count}%d{irq_count}%d{softirq_count}"
      "%d{thread_count}",
      "noise:%v{noise}\tmax_sample:%v{max_sample}\thw:%d{hw_count}\tnmi:%d{nmi_count}\tirq:%d{irq_count}\t"
      "softirq:%d{softirq_count}\tthread:%d{thread_count}"}},

    /* Probes, which have any name. trace-cmd prints the two addresses in the opposite order to the kernel. */
    {"",
     {"(%x{__probe_func} <- %x{__probe_ret_ip})%*", "(%f{__probe_ret_ip} <- %f{__probe_func})%*",
      "(%x{__probe_ip})%*", "(%f{__probe_ip})%*"}},
};

typedef struct {
    const Listing *listing;
    guint n_patterns;
    TsPattern patterns[MAX_FORMS];
} Forms;

static guint hash_name(gconstpointer name)
{
    return ts_text_hash(*(const TsText *)name);
}

static gboolean names_equal(gconstpointer a, gconstpointer b)
{
    return ts_texts_equal(*(const TsText *)a, *(const TsText *)b);
}

/* The table keeps `event` and `form`. */
static void add_declared_form(GHashTable *table, const char *event, const char *form)
{
    static const Listing declared = {0};
    const TsText name = ts_text_of(event);
    Forms *forms = g_hash_table_lookup(table, &name);
    if (!forms) {
        forms = g_memdup2(&(Forms){.listing = &declared}, sizeof *forms);
        g_hash_table_insert(table, g_memdup2(&name, sizeof name), forms);
    }
    if (forms->listing == &declared && forms->n_patterns < MAX_FORMS)
        ts_pattern_compile(&forms->patterns[forms->n_patterns++], form);
}

static void add_declared_forms(GHashTable *table)
{
    static char *lines; /* lasts, as the table does */
    lines = g_strdup(g_getenv(TS_TEXT_FORMS_VARIABLE));
    for (char *rest = lines, *form; (form = strsep(&rest, "\n"));) {
        const char *event = strsep(&form, " ");
        if (form && ts_text_form_is_valid(event, form))
            add_declared_form(table, event, form);
    }
}

static GHashTable *compile_listings(void)
{
    static Forms compiled[G_N_ELEMENTS(listings)];
    GHashTable *table = g_hash_table_new(hash_name, names_equal);
    for (guint i = 0; i < G_N_ELEMENTS(listings); i++) {
        Forms *forms = &compiled[i];
        forms->listing = &listings[i];
        for (; forms->n_patterns < MAX_FORMS && listings[i].forms[forms->n_patterns]; forms->n_patterns++)
            ts_pattern_compile(&forms->patterns[forms->n_patterns], listings[i].forms[forms->n_patterns]);

        TsText events = ts_text_of(listings[i].events);
        do {
            const TsText name = ts_take_while(&events, ts_is_name_char);
            g_hash_table_insert(table, g_memdup2(&name, sizeof name), forms);
        } while (ts_skip(&events, "|"));
    }
    add_declared_forms(table);
    return table;
}

static const Forms *find_forms(TsText name)
{
    static GHashTable *table;
    if (g_once_init_enter(&table))
        g_once_init_leave(&table, compile_listings());
    return g_hash_table_lookup(table, &name);
}

static gboolean read_known_form(const Forms *forms, TsText payload, TsLineEvent *event)
{
    for (guint i = 0; i < forms->n_patterns; i++)
        if (ts_pattern_read(&forms->patterns[i], payload, event))
            return TRUE;
    return FALSE;
}

TsPayloadFit ts_read_payload(TsText name, TsText payload, TsLineEvent *event)
{
    const Forms *forms = find_forms(name);
    /* trace-cmd then prints the raw fields. */
    ts_skip(&payload, "[FAILED TO PARSE] ");
    if (forms && read_known_form(forms, payload, event))
        return TS_PAYLOAD_KNOWN;
    if (!forms && ts_first_char(payload) == '(' && read_known_form(find_forms(ts_text_of("")), payload, event))
        return TS_PAYLOAD_UNLISTED;

    ts_add_pairs(event, payload);
    if (!forms)
        return TS_PAYLOAD_UNLISTED;
    if (!forms->listing->essential)
        return TS_PAYLOAD_OTHER;
    const TsValue *essential = ts_draft_find(&event->draft, ts_text_of(forms->listing->essential));
    return essential && essential->type == TS_FIELD_SIGNED ? TS_PAYLOAD_OTHER : TS_PAYLOAD_BROKEN;
}
