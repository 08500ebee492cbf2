#include "record/hooks.h"

#include "base/containers.h"
#include "base/error.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#define MAX_SPELLINGS 2
#define MAX_FUNCTIONS 2

#define EVENT(name) [TS_EVENT_##name] = TRUE
#define EVENTS(...)            \
    {                          \
        .has = { __VA_ARGS__ } \
    }
#define ONLY(name) EVENTS(EVENT(name))
#define NAMESAKE(name) #name, ONLY(name) /* a program that is named after its one event */
#define TASK_SAMPLES EVENT(sched_task_affinity), EVENT(sched_task_cgroup), EVENT(sched_cgroup_name)
#define BALANCER_STATE EVENT(sched_overloaded), EVENT(sched_overutilized), EVENT(sched_misfit)

typedef struct {
    TsSignalGroups group;
    const char *name;                     /* of the program, after "on_" */
    TsEventSet events;                    /* that it writes */
    const char *spellings[MAX_SPELLINGS]; /* of the tracepoint, where they differ from the name */
    /* struct rq has one of these if the kernel is built with the signal. */
    const char *rq_members[MAX_SPELLINGS];
    gboolean is_optional; /* although its group is TS_GROUP_ALWAYS */
} Tracepoint;

static const Tracepoint tracepoints[] = {
    {TS_GROUP_ALWAYS, "sched_switch", EVENTS(EVENT(sched_switch), TASK_SAMPLES)},
    {TS_GROUP_ALWAYS, "sched_waking", EVENTS(EVENT(sched_waking), TASK_SAMPLES)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_wakeup)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_wakeup_new)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_migrate_task)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_fork)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_exec)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_exit)},
    {TS_GROUP_ALWAYS, NAMESAKE(sched_process_free)},
    {TS_GROUP_ALWAYS, NAMESAKE(task_rename)},
    {TS_GROUP_ALWAYS, NAMESAKE(cpuhp_enter)},
    {TS_GROUP_ALWAYS, "cgroup_attach_task", ONLY(sched_cgroup_move), .is_optional = TRUE},
    {TS_GROUP_IRQ, NAMESAKE(irq_handler_entry)},
    {TS_GROUP_IRQ, NAMESAKE(irq_handler_exit)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_raise)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_entry)},
    {TS_GROUP_IRQ, NAMESAKE(softirq_exit)},
#ifdef __x86_64__
    {TS_GROUP_IRQ, NAMESAKE(local_timer_entry)},
    {TS_GROUP_IRQ, NAMESAKE(local_timer_exit)},
    {TS_GROUP_IRQ, NAMESAKE(reschedule_entry)},
    {TS_GROUP_IRQ, NAMESAKE(reschedule_exit)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_entry)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_exit)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_single_entry)},
    {TS_GROUP_IRQ, NAMESAKE(call_function_single_exit)},
    {TS_GROUP_IRQ, NAMESAKE(irq_work_entry)},
    {TS_GROUP_IRQ, NAMESAKE(irq_work_exit)},
#endif
    {TS_GROUP_POWER, NAMESAKE(cpu_frequency)},
    {TS_GROUP_POWER, NAMESAKE(cpu_idle)},
    {TS_GROUP_POWER, NAMESAKE(cpu_idle_miss)},
    {TS_GROUP_PELT, "pelt_cfs_tp", ONLY(sched_pelt_cfs)},
    {TS_GROUP_PELT, "pelt_rt_tp", ONLY(sched_pelt_rt)},
    {TS_GROUP_PELT, "pelt_dl_tp", ONLY(sched_pelt_dl)},
    {TS_GROUP_PELT, "pelt_irq_tp", ONLY(sched_pelt_irq), .rq_members = {"avg_irq"}},
    {TS_GROUP_PELT,
     "pelt_hw_tp",
     ONLY(sched_pelt_thermal),
     {"pelt_hw_tp", "pelt_thermal_tp"},
     {"avg_hw", "avg_thermal"}},
    {TS_GROUP_PELT, "sched_util_est_cfs_tp", ONLY(sched_util_est_cfs)},
    {TS_GROUP_PELT, "uclamp_cfs", ONLY(uclamp_util_cfs), {"pelt_cfs_tp"}, {"uclamp"}},
    {TS_GROUP_PELT, "sched_cpu_capacity_tp", ONLY(sched_cpu_capacity)},
    {TS_GROUP_TASK_PELT, "pelt_se_tp", ONLY(sched_pelt_se)},
    {TS_GROUP_TASK_PELT, "sched_util_est_se_tp", ONLY(sched_util_est_se)},
    {TS_GROUP_TASK_PELT, "uclamp_se", ONLY(uclamp_util_se), {"pelt_se_tp"}, {"uclamp"}},
    {TS_GROUP_NR_RUNNING, "sched_update_nr_running_tp", ONLY(sched_update_nr_running)},
    {TS_GROUP_BALANCE, "sched_overutilized_tp", ONLY(sched_overutilized)},
    {TS_GROUP_IPI, NAMESAKE(ipi_send_cpu)},
    {TS_GROUP_IPI, NAMESAKE(ipi_send_cpumask)},
};

typedef struct {
    const char *spellings[MAX_SPELLINGS];
    gboolean reads_arguments; /* so a compiler's clone of it, whose arguments may differ, is of no use */
    TsEventSet samples;       /* what it writes beside its entry and exit */
} PhaseFunction;

/* Stable kernels take renames too, so names are tried and versions are not asked. */
static const PhaseFunction phase_functions[TS_N_PHASES] = {
    [TS_PHASE_NOHZ_IDLE_BALANCE] = {{"_nohz_idle_balance"}},
    [TS_PHASE_RUN_REBALANCE_DOMAINS] = {{"sched_balance_softirq", "run_rebalance_domains"}},
    [TS_PHASE_REBALANCE_DOMAINS] = {{"sched_balance_domains", "rebalance_domains"},
                                    TRUE,
                                    EVENTS(BALANCER_STATE, EVENT(sched_balance_interval))},
    [TS_PHASE_BALANCE_FAIR] = {{"balance_fair"}},
    [TS_PHASE_PICK_NEXT_TASK_FAIR] = {{"pick_next_task_fair"}},
    [TS_PHASE_NEWIDLE_BALANCE] = {{"sched_balance_newidle", "newidle_balance"}},
    [TS_PHASE_LOAD_BALANCE] = {{"sched_balance_rq", "load_balance"}, TRUE, EVENTS(BALANCER_STATE)},
};

/* Programs on the entry or the exit of functions, each named after its function. */
typedef struct {
    TsSignalGroups group;
    const char *names[MAX_FUNCTIONS]; /* one is of no use without the others */
    TsEventSet events;
} Functions;

static const Functions traced_functions[] = {
    {TS_GROUP_ALWAYS,
     {"throttle_cfs_rq", "unthrottle_cfs_rq"},
     EVENTS(EVENT(throttle_cfs_rq), EVENT(unthrottle_cfs_rq))},
    {TS_GROUP_MARKERS, {"vfs_write"}, ONLY(tracing_mark_write)},
    {TS_GROUP_MARKERS, {"vfs_writev"}, ONLY(tracing_mark_write)},
};

struct TsHooks {
    TsBpfObject *object;
    TsSignalGroups groups;
    GPtrArray *links;
    GString *missing;
    TsEventSet enabled;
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

/* One program that the kernel refuses would fail them all, so an empty one is tried in its place. */
static gboolean kernel_can_trace(const struct btf *kernel, const char *function)
{
    static const struct bpf_insn return_zero[] = {{.code = BPF_ALU64 | BPF_MOV | BPF_K},
                                                  {.code = BPF_JMP | BPF_EXIT}};
    const int id = btf__find_by_name_kind(kernel, function, BTF_KIND_FUNC);
    if (id < 0)
        return FALSE;
    LIBBPF_OPTS(bpf_prog_load_opts, options, .expected_attach_type = BPF_TRACE_FEXIT, .attach_btf_id = id);
    const int fd = bpf_prog_load(BPF_PROG_TYPE_TRACING, NULL, "Dual MIT/GPL", return_zero,
                                 G_N_ELEMENTS(return_zero), &options);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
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
    TsHooks *hooks =
        TS_NEW(TsHooks, object, groups, g_ptr_array_new_with_free_func(destroy_link), g_string_new(NULL));

    struct bpf_program *program;
    bpf_object__for_each_program(program, object) bpf_program__set_autoload(
        program, bpf_program__type(program) == BPF_PROG_TYPE_KPROBE && (groups & TS_GROUP_BALANCE));
    for (const Tracepoint *each = tracepoints; each < tracepoints + G_N_ELEMENTS(tracepoints); each++)
        if ((groups & each->group) && kernel_has_signal(kernel, each))
            bpf_program__set_autoload(find_program(hooks, each->name), TRUE);
    for (const Functions *each = traced_functions; each < traced_functions + G_N_ELEMENTS(traced_functions);
         each++)
        for (guint i = 0; (groups & each->group) && i < MAX_FUNCTIONS && each->names[i]; i++)
            bpf_program__set_autoload(find_program(hooks, each->names[i]),
                                      kernel_can_trace(kernel, each->names[i]));
    bpf_program__set_autoload(find_program(hooks, "start"), TRUE);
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
    if (bpf_program__type(program) == BPF_PROG_TYPE_TRACING)
        return keep_link(hooks, bpf_program__attach_trace(program));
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

static gboolean attach_functions(TsHooks *hooks, const Functions *functions)
{
    const guint n_links = hooks->links->len;
    for (guint i = 0; i < MAX_FUNCTIONS && functions->names[i]; i++) {
        const struct bpf_program *program = find_program(hooks, functions->names[i]);
        if (!bpf_program__autoload(program) || !keep_link(hooks, bpf_program__attach_trace(program))) {
            g_ptr_array_set_size(hooks->links, n_links);
            return FALSE;
        }
    }
    return TRUE;
}

static void enable(TsHooks *hooks, const TsEventSet *events)
{
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        hooks->enabled.has[id] |= events->has[id];
}

static void note_missing(TsHooks *hooks, const char *name)
{
    g_string_append_printf(hooks->missing, hooks->missing->len ? ", %s" : "%s", name);
}

gboolean ts_hooks_attach(TsHooks *hooks, const char *kallsyms, GError **error)
{
    for (const Tracepoint *each = tracepoints; each < tracepoints + G_N_ELEMENTS(tracepoints); each++) {
        if (!(hooks->groups & each->group))
            continue;
        if (attach_tracepoint(hooks, each))
            enable(hooks, &each->events);
        else if (each->group == TS_GROUP_ALWAYS && !each->is_optional)
            return ts_fail(error, TS_ERROR_INPUT, _("Cannot attach to the tracepoint %s: %s"), each->name,
                           g_strerror(errno));
        else
            note_missing(hooks, each->name);
    }
    for (const Functions *each = traced_functions; each < traced_functions + G_N_ELEMENTS(traced_functions);
         each++) {
        if (!(hooks->groups & each->group))
            continue;
        if (attach_functions(hooks, each))
            enable(hooks, &each->events);
        else
            note_missing(hooks, each->names[0]);
    }
    for (TsPhase phase = 0; (hooks->groups & TS_GROUP_BALANCE) && phase < TS_N_PHASES; phase++)
        if (attach_phase(hooks, kallsyms, phase)) {
            enable(hooks, &(TsEventSet)EVENTS(EVENT(sched_balance_entry), EVENT(sched_balance_exit)));
            enable(hooks, &phase_functions[phase].samples);
        } else {
            note_missing(hooks, ts_phase_name(phase));
        }
    return TRUE;
}

void ts_hooks_sample_running_tasks(const TsHooks *hooks, guint n_cpus)
{
    const int program = bpf_program__fd(find_program(hooks, "start"));
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        LIBBPF_OPTS(bpf_test_run_opts, options, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);
        /* It fails for a CPU that is offline, which runs no task. */
        bpf_prog_test_run_opts(program, &options);
    }
}

TsEventSet ts_hooks_enabled(const TsHooks *hooks)
{
    return hooks->enabled;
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
