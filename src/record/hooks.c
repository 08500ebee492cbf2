#include "record/hooks.h"

#include "base/error.h"
#include "record/fields.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>

#define MAX_SPELLINGS 2

typedef struct {
    TsSignalGroups group;
    const char *name;                     /* of the program, after "on_" */
    const char *spellings[MAX_SPELLINGS]; /* of the tracepoint, where they differ from the name */
    const char
        *rq_members[MAX_SPELLINGS]; /* struct rq has one of these if the kernel is built with the signal */
} Tracepoint;

static const Tracepoint tracepoints[] = {
    {TS_GROUP_ALWAYS, "sched_switch"},
    {TS_GROUP_ALWAYS, "sched_waking"},
    {TS_GROUP_ALWAYS, "sched_wakeup"},
    {TS_GROUP_ALWAYS, "sched_wakeup_new"},
    {TS_GROUP_ALWAYS, "sched_migrate_task"},
    {TS_GROUP_ALWAYS, "sched_process_fork"},
    {TS_GROUP_ALWAYS, "sched_process_exec"},
    {TS_GROUP_ALWAYS, "sched_process_exit"},
    {TS_GROUP_ALWAYS, "sched_process_free"},
    {TS_GROUP_ALWAYS, "task_rename"},
    {TS_GROUP_ALWAYS, "cpuhp_enter"},
    {TS_GROUP_IRQ, "irq_handler_entry"},
    {TS_GROUP_IRQ, "irq_handler_exit"},
    {TS_GROUP_IRQ, "softirq_entry"},
    {TS_GROUP_IRQ, "softirq_exit"},
#ifdef __x86_64__
    {TS_GROUP_IRQ, "local_timer_entry"},
    {TS_GROUP_IRQ, "local_timer_exit"},
    {TS_GROUP_IRQ, "reschedule_entry"},
    {TS_GROUP_IRQ, "reschedule_exit"},
    {TS_GROUP_IRQ, "call_function_entry"},
    {TS_GROUP_IRQ, "call_function_exit"},
    {TS_GROUP_IRQ, "call_function_single_entry"},
    {TS_GROUP_IRQ, "call_function_single_exit"},
    {TS_GROUP_IRQ, "irq_work_entry"},
    {TS_GROUP_IRQ, "irq_work_exit"},
#endif
    {TS_GROUP_POWER, "cpu_frequency"},
    {TS_GROUP_POWER, "cpu_idle"},
    {TS_GROUP_POWER, "cpu_idle_miss"},
    {TS_GROUP_PELT, "pelt_cfs_tp"},
    {TS_GROUP_PELT, "pelt_rt_tp"},
    {TS_GROUP_PELT, "pelt_dl_tp"},
    {TS_GROUP_PELT, "pelt_irq_tp", .rq_members = {"avg_irq"}},
    {TS_GROUP_PELT, "pelt_hw_tp", {"pelt_hw_tp", "pelt_thermal_tp"}, {"avg_hw", "avg_thermal"}},
    {TS_GROUP_PELT, "sched_util_est_cfs_tp"},
    {TS_GROUP_PELT, "uclamp_cfs", {"pelt_cfs_tp"}, {"uclamp"}},
    {TS_GROUP_PELT, "sched_cpu_capacity_tp"},
    {TS_GROUP_TASK_PELT, "pelt_se_tp"},
    {TS_GROUP_TASK_PELT, "sched_util_est_se_tp"},
    {TS_GROUP_TASK_PELT, "uclamp_se", {"pelt_se_tp"}, {"uclamp"}},
    {TS_GROUP_NR_RUNNING, "sched_update_nr_running_tp"},
    {TS_GROUP_BALANCE, "sched_overutilized_tp"},
    {TS_GROUP_IPI, "ipi_send_cpu"},
    {TS_GROUP_IPI, "ipi_send_cpumask"},
};

typedef struct {
    const char *spellings[MAX_SPELLINGS];
    gboolean reads_arguments; /* so a compiler's clone of it, whose arguments may differ, is of no use */
} PhaseFunction;

/* Stable kernels take renames too, so names are tried and versions are not asked. */
static const PhaseFunction phase_functions[TS_N_PHASES] = {
    [TS_PHASE_NOHZ_IDLE_BALANCE] = {{"_nohz_idle_balance"}},
    [TS_PHASE_RUN_REBALANCE_DOMAINS] = {{"sched_balance_softirq", "run_rebalance_domains"}},
    [TS_PHASE_REBALANCE_DOMAINS] = {{"sched_balance_domains", "rebalance_domains"}, TRUE},
    [TS_PHASE_BALANCE_FAIR] = {{"balance_fair"}},
    [TS_PHASE_PICK_NEXT_TASK_FAIR] = {{"pick_next_task_fair"}},
    [TS_PHASE_NEWIDLE_BALANCE] = {{"sched_balance_newidle", "newidle_balance"}},
    [TS_PHASE_LOAD_BALANCE] = {{"sched_balance_rq", "load_balance"}, TRUE},
};

struct TsHooks {
    TsBpfObject *object;
    TsSignalGroups groups;
    GPtrArray *links;
    GString *missing;
};

static struct bpf_program *find_program(const TsHooks *hooks, const char *name)
{
    g_autofree char *function = g_strconcat("on_", name, NULL);
    return bpf_object__find_program_by_name(hooks->object, function);
}

static gboolean kernel_has_signal(const struct btf *kernel, const Tracepoint *tracepoint)
{
    if (!tracepoint->rq_members[0])
        return TRUE;
    const struct btf_type *rq = btf__type_by_id(kernel, btf__find_by_name_kind(kernel, "rq", BTF_KIND_STRUCT));
    for (guint i = 0; rq && i < btf_vlen(rq); i++)
        for (guint spelling = 0; spelling < MAX_SPELLINGS; spelling++)
            if (g_strcmp0(btf__name_by_offset(kernel, btf_members(rq)[i].name_off),
                          tracepoint->rq_members[spelling]) == 0)
                return TRUE;
    return FALSE;
}

static void destroy_link(gpointer link)
{
    bpf_link__destroy(link);
}

TsHooks *ts_hooks_new(TsBpfObject *object, TsSignalGroups groups, GError **error)
{
    struct btf *kernel = btf__load_vmlinux_btf();
    if (!kernel) {
        ts_fail(error, TS_ERROR_INPUT, _("Recording needs a kernel built with CONFIG_DEBUG_INFO_BTF."));
        return NULL;
    }
    TsHooks *hooks = g_new(TsHooks, 1);
    *hooks = (TsHooks){object, groups, g_ptr_array_new_with_free_func(destroy_link), g_string_new(NULL)};

    struct bpf_program *program;
    bpf_object__for_each_program(program, object) bpf_program__set_autoload(
        program, bpf_program__type(program) == BPF_PROG_TYPE_KPROBE && (groups & TS_GROUP_BALANCE));
    for (const Tracepoint *each = tracepoints; each < tracepoints + G_N_ELEMENTS(tracepoints); each++)
        if ((groups & each->group) && kernel_has_signal(kernel, each))
            bpf_program__set_autoload(find_program(hooks, each->name), TRUE);
    btf__free(kernel);
    return hooks;
}

void ts_hooks_free(TsHooks *hooks)
{
    g_ptr_array_unref(hooks->links);
    g_string_free(hooks->missing, TRUE);
    g_free(hooks);
}

static gboolean keep_link(TsHooks *hooks, struct bpf_link *link)
{
    if (link)
        g_ptr_array_add(hooks->links, link);
    return link != NULL;
}

static gboolean attach_tracepoint(TsHooks *hooks, const Tracepoint *tracepoint)
{
    const struct bpf_program *program = find_program(hooks, tracepoint->name);
    if (!bpf_program__autoload(program))
        return FALSE;
    if (!tracepoint->spellings[0])
        return keep_link(hooks, bpf_program__attach_raw_tracepoint(program, tracepoint->name));
    for (guint i = 0; i < MAX_SPELLINGS && tracepoint->spellings[i]; i++)
        if (keep_link(hooks, bpf_program__attach_raw_tracepoint(program, tracepoint->spellings[i])))
            return TRUE;
    return FALSE;
}

/* The function's symbol, which for a clone is as "name.isra.0"; or NULL. Free with g_free(). */
static char *find_function(const char *kallsyms, const char *name, gboolean clones)
{
    g_autofree char *word = g_strconcat(" ", name, NULL);
    for (const char *found = kallsyms; (found = strstr(found, word)); found++) {
        const char *suffix = found + strlen(word);
        g_autofree char *symbol = g_strndup(found + 1, strcspn(found + 1, "\t\n"));
        const gboolean is_clone = *suffix == '.' && !strstr(symbol, ".cold") && !strstr(symbol, ".part");
        if (g_ascii_tolower(found[-1]) == 't' && (*suffix == '\n' || (clones && is_clone)))
            return g_steal_pointer(&symbol);
    }
    return NULL;
}

static gboolean attach_probe(TsHooks *hooks, const char *symbol, TsPhase phase, gboolean exit)
{
    LIBBPF_OPTS(bpf_kprobe_opts, options, .bpf_cookie = phase, .retprobe = exit);
    const struct bpf_program *program = find_program(hooks, exit ? "phase_exit" : "phase_entry");
    return keep_link(hooks, bpf_program__attach_kprobe_opts(program, symbol, &options));
}

static gboolean attach_phase(TsHooks *hooks, const char *kallsyms, TsPhase phase)
{
    const PhaseFunction *function = &phase_functions[phase];
    g_autofree char *symbol = NULL;
    for (guint i = 0; i < MAX_SPELLINGS && function->spellings[i] && !symbol; i++)
        symbol = find_function(kallsyms, function->spellings[i], !function->reads_arguments);
    if (!symbol || !attach_probe(hooks, symbol, phase, FALSE))
        return FALSE;
    if (attach_probe(hooks, symbol, phase, TRUE))
        return TRUE;
    g_ptr_array_set_size(hooks->links, hooks->links->len - 1);
    return FALSE;
}

static void note_missing(TsHooks *hooks, const char *name)
{
    g_string_append_printf(hooks->missing, hooks->missing->len ? ", %s" : "%s", name);
}

gboolean ts_hooks_attach(TsHooks *hooks, const char *kallsyms, GError **error)
{
    for (const Tracepoint *each = tracepoints; each < tracepoints + G_N_ELEMENTS(tracepoints); each++) {
        if (!(hooks->groups & each->group) || attach_tracepoint(hooks, each))
            continue;
        if (each->group == TS_GROUP_ALWAYS)
            return ts_fail(error, TS_ERROR_INPUT, _("Cannot attach to the tracepoint %s: %s"), each->name,
                           g_strerror(errno));
        note_missing(hooks, each->name);
    }
    for (TsPhase phase = 0; phase < TS_N_PHASES; phase++)
        if ((hooks->groups & TS_GROUP_BALANCE) && !attach_phase(hooks, kallsyms, phase))
            note_missing(hooks, ts_phase_name(phase));
    return TRUE;
}

const char *ts_hooks_missing(const TsHooks *hooks)
{
    return hooks->missing->str;
}

guint64 ts_hooks_skipped_runs(const TsHooks *hooks)
{
    guint64 skipped = 0;
    struct bpf_program *program;
    bpf_object__for_each_program(program, hooks->object)
    {
        struct bpf_prog_info info = {0};
        guint32 size = sizeof info;
        if (bpf_program__autoload(program) &&
            bpf_obj_get_info_by_fd(bpf_program__fd(program), &info, &size) == 0)
            skipped += info.recursion_misses;
    }
    return skipped;
}
