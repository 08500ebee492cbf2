#include "record/hooks.h"

#include "base/containers.h"
#include "base/error.h"
#include "record/hook-table.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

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

static gboolean kernel_has_signal(const struct btf *kernel, const TsTracepointHook *tracepoint)
{
    if (!tracepoint->rq_members[0])
        return TRUE;
    const struct btf_type *rq = btf__type_by_id(kernel, btf__find_by_name_kind(kernel, "rq", BTF_KIND_STRUCT));
    for (guint i = 0; rq && i < btf_vlen(rq); i++)
        for (guint spelling = 0; spelling < TS_MAX_SPELLINGS; spelling++)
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

static void want_program(const TsHooks *hooks, const char *name)
{
    if (name)
        bpf_program__set_autoload(find_program(hooks, name), TRUE);
}

static void choose_programs(const TsHooks *hooks, const struct btf *kernel)
{
    struct bpf_program *program;
    bpf_object__for_each_program(program, hooks->object) bpf_program__set_autoload(program, FALSE);
    for (const TsTracepointHook *each = ts_tracepoint_hooks; each->group; each++)
        if ((hooks->groups & each->group) && kernel_has_signal(kernel, each))
            want_program(hooks, each->program);
    for (const TsFunctionHook *each = ts_function_hooks; each->group; each++)
        for (guint i = 0; (hooks->groups & each->group) && i < G_N_ELEMENTS(each->functions); i++)
            if (kernel_can_trace(kernel, each->functions[i]) &&
                bpf_program__set_attach_target(find_program(hooks, each->programs[i].program), 0,
                                               each->functions[i]) == 0)
                want_program(hooks, each->programs[i].program);
    for (const TsProbeHook *each = ts_probe_hooks; each->group; each++) {
        if (!(hooks->groups & each->group))
            continue;
        want_program(hooks, each->entry.program);
        want_program(hooks, each->exit.program);
        if (each->is_softirq) {
            want_program(hooks, "balance_softirq_entry");
            want_program(hooks, "balance_softirq_exit");
        }
    }
    want_program(hooks, "start");
    want_program(hooks, "stop");
    want_program(hooks, "watch");
    want_program(hooks, "sweep");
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
    choose_programs(hooks, kernel);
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

static gboolean attach_to_tracepoint(TsHooks *hooks, const char *name, const char *tracepoint)
{
    const struct bpf_program *program = find_program(hooks, name);
    if (!bpf_program__autoload(program))
        return FALSE;
    if (bpf_program__type(program) == BPF_PROG_TYPE_TRACING)
        return keep_link(hooks, bpf_program__attach_trace(program));
    return keep_link(hooks, bpf_program__attach_raw_tracepoint(program, tracepoint));
}

static gboolean attach_tracepoint(TsHooks *hooks, const TsTracepointHook *hook)
{
    if (!hook->spellings[0])
        return attach_to_tracepoint(hooks, hook->program, hook->program);
    for (guint i = 0; i < TS_MAX_SPELLINGS && hook->spellings[i]; i++)
        if (attach_to_tracepoint(hooks, hook->program, hook->spellings[i]))
            return TRUE;
    return FALSE;
}

/* The function's symbol, which for a clone is as "name.isra.0"; or NULL. Free with g_free(). */
static char *find_function(const char *kallsyms, const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, NULL);
    for (const char *found = kallsyms; (found = strstr(found, word)); found++) {
        const char *suffix = found + strlen(word);
        g_autofree char *symbol = g_strndup(found + 1, strcspn(found + 1, "\t\n"));
        const gboolean is_clone = *suffix == '.' && !strstr(symbol, ".cold") && !strstr(symbol, ".part");
        if (g_ascii_tolower(found[-1]) == 't' && (*suffix == '\n' || is_clone))
            return g_steal_pointer(&symbol);
    }
    return NULL;
}

static gboolean attach_probe(TsHooks *hooks, const TsProbeHook *hook, const char *symbol, gboolean exit)
{
    LIBBPF_OPTS(bpf_kprobe_opts, options, .bpf_cookie = hook->cookie, .retprobe = exit);
    const char *name = exit ? hook->exit.program : hook->entry.program;
    return !name ||
           keep_link(hooks, bpf_program__attach_kprobe_opts(find_program(hooks, name), symbol, &options));
}

static gboolean attach_probes(TsHooks *hooks, const TsProbeHook *hook, const char *kallsyms)
{
    const guint n_links = hooks->links->len;
    for (guint i = 0; i < TS_MAX_SPELLINGS && hook->spellings[i]; i++) {
        const char *name = hook->spellings[i];
        g_autofree char *symbol = hook->takes_clone ? find_function(kallsyms, name) : g_strdup(name);
        if (symbol && attach_probe(hooks, hook, symbol, FALSE) && attach_probe(hooks, hook, symbol, TRUE) &&
            (!hook->is_softirq || (attach_to_tracepoint(hooks, "balance_softirq_entry", "softirq_entry") &&
                                   attach_to_tracepoint(hooks, "balance_softirq_exit", "softirq_exit"))))
            return TRUE;
        g_ptr_array_set_size(hooks->links, n_links);
    }
    return FALSE;
}

static gboolean attach_functions(TsHooks *hooks, const TsFunctionHook *hook)
{
    const guint n_links = hooks->links->len;
    for (guint i = 0; i < G_N_ELEMENTS(hook->programs); i++) {
        const struct bpf_program *program = find_program(hooks, hook->programs[i].program);
        if (!bpf_program__autoload(program) || !keep_link(hooks, bpf_program__attach_trace(program))) {
            g_ptr_array_set_size(hooks->links, n_links);
            return FALSE;
        }
    }
    return TRUE;
}

static void enable_samples(TsHooks *hooks, const TsEventSet *samples)
{
    for (TsEventId id = 0; id < TS_N_EVENTS; id++)
        hooks->enabled.has[id] |= samples->has[id];
}

/* From now on, a run of the program that the kernel skips is a loss of its event. */
static void enable_watched(TsHooks *hooks, TsHookProgram writer)
{
    if (!writer.program)
        return;
    hooks->enabled.has[writer.event] = TRUE;
    const guint64 arguments[] = {writer.event, bpf_program__fd(find_program(hooks, writer.program))};
    LIBBPF_OPTS(bpf_test_run_opts, options, .ctx_in = arguments, .ctx_size_in = sizeof arguments);
    bpf_prog_test_run_opts(bpf_program__fd(find_program(hooks, "watch")), &options);
}

static void note_missing(TsHooks *hooks, const char *name)
{
    g_string_append_printf(hooks->missing, hooks->missing->len ? ", %s" : "%s", name);
}

static gboolean attach_all_tracepoints(TsHooks *hooks, GError **error)
{
    for (const TsTracepointHook *each = ts_tracepoint_hooks; each->group; each++) {
        if (!(hooks->groups & each->group))
            continue;
        if (attach_tracepoint(hooks, each)) {
            hooks->enabled.has[each->event] = TRUE;
            enable_samples(hooks, &each->samples);
            if (!each->skips_lose_nothing)
                enable_watched(hooks, (TsHookProgram){each->program, each->event});
        } else if (each->group == TS_GROUP_ALWAYS && !each->is_optional) {
            return ts_fail(error, TS_ERROR_INPUT, _("Cannot attach to the tracepoint %s: %s"), each->program,
                           g_strerror(errno));
        } else {
            note_missing(hooks, each->program);
        }
    }
    return TRUE;
}

static void attach_all_functions(TsHooks *hooks)
{
    for (const TsFunctionHook *each = ts_function_hooks; each->group; each++) {
        if (!(hooks->groups & each->group))
            continue;
        if (attach_functions(hooks, each)) {
            enable_watched(hooks, each->programs[0]);
            enable_watched(hooks, each->programs[1]);
        } else {
            note_missing(hooks, each->functions[0]);
        }
    }
}

static void attach_all_probes(TsHooks *hooks, const char *kallsyms)
{
    for (const TsProbeHook *each = ts_probe_hooks; each->group; each++) {
        if (!(hooks->groups & each->group))
            continue;
        if (attach_probes(hooks, each, kallsyms)) {
            enable_watched(hooks, each->entry);
            enable_watched(hooks, each->exit);
            enable_samples(hooks, &each->samples);
        } else {
            note_missing(hooks, each->name);
        }
    }
}

gboolean ts_hooks_attach(TsHooks *hooks, const char *kallsyms, GError **error)
{
    if (!attach_all_tracepoints(hooks, error))
        return FALSE;
    attach_all_functions(hooks);
    attach_all_probes(hooks, kallsyms);
    hooks->enabled.has[TS_EVENT_hook_skipped] = TRUE;
    /* Nothing is written yet, so this only passes over what was skipped so far. */
    ts_hooks_write_skips(hooks, MAX(libbpf_num_possible_cpus(), 0));
    return TRUE;
}

/* Returns the sum of its results. */
static guint64 run_on_each_cpu(const TsHooks *hooks, const char *name, guint n_cpus)
{
    const int program = bpf_program__fd(find_program(hooks, name));
    guint64 sum = 0;
    for (guint cpu = 0; cpu < n_cpus; cpu++) {
        LIBBPF_OPTS(bpf_test_run_opts, options, .flags = BPF_F_TEST_RUN_ON_CPU, .cpu = cpu);
        /* It fails for a CPU that is offline, which runs no task. */
        if (bpf_prog_test_run_opts(program, &options) == 0)
            sum += options.retval;
    }
    return sum;
}

void ts_hooks_sample_running_tasks(const TsHooks *hooks, guint n_cpus)
{
    run_on_each_cpu(hooks, "start", n_cpus);
}

void ts_hooks_write_owners(const TsHooks *hooks, guint n_cpus)
{
    run_on_each_cpu(hooks, "stop", n_cpus);
}

guint64 ts_hooks_write_skips(const TsHooks *hooks, guint n_cpus)
{
    return run_on_each_cpu(hooks, "sweep", n_cpus);
}

TsEventSet ts_hooks_enabled(const TsHooks *hooks)
{
    return hooks->enabled;
}

const char *ts_hooks_missing(const TsHooks *hooks)
{
    return hooks->missing->str;
}
