/* The cgroups of tasks, and the throttling of their run queues. */
#pragma once

#include "emit.h"

#define MAX_CGROUP_DEPTH 16

/* That of cgroup v2, unless a hierarchy of v1 has the CPU controller, whose quotas are about its own cgroups.
 */
static __always_inline struct cgroup *cgroup_of(struct task_struct *task)
{
    struct css_set *set = FIELD(task, cgroups);
    if (bpf_core_enum_value_exists(enum cgroup_subsys_id, cpu_cgrp_id)) {
        struct cgroup_subsys_state *state;
        bpf_probe_read_kernel(&state, sizeof state,
                              &set->subsys[0] + bpf_core_enum_value(enum cgroup_subsys_id, cpu_cgrp_id));
        struct cgroup *cgroup = FIELD(state, cgroup);
        if (BPF_CORE_READ(cgroup, root, hierarchy_id) != 0)
            return cgroup;
    }
    return FIELD(set, dfl_cgrp);
}

static __always_inline __u64 id_of(struct cgroup *cgroup)
{
    return BPF_CORE_READ(cgroup, kn, id);
}

/* Names the cgroup and those above it, once each. A whole path would not fit on the stack. */
static __noinline int name_cgroups(struct cgroup *cgroup)
{
    for (int depth = 0; depth <= MAX_CGROUP_DEPTH && cgroup; depth++) {
        struct cgroup *parent = BPF_CORE_READ(cgroup, self.parent, cgroup);
        const __u64 id = id_of(cgroup);
        const __u64 key = sample_key(TS_EVENT_sched_cgroup_name, id);
        __u64 *last = last_sample(key);
        if (last && *last != key) {
            PAYLOAD(sched_cgroup_name, id, id_of(parent));
            bpf_probe_read_kernel_str(payload.name, sizeof payload.name, BPF_CORE_READ(cgroup, kn, name));
            if (emit(TS_EVENT_sched_cgroup_name, &payload, sizeof payload, NULL))
                *last = key;
        }
        cgroup = parent;
    }
    return 0;
}

/* No tracepoint tells where a task is that has not moved, so it is looked at whenever it is about to matter. */
static __always_inline void sample_cgroup(struct task_struct *task)
{
    const int pid = FIELD(task, pid);
    if (!bpf_core_field_exists(task->cgroups) || pid == 0)
        return;
    /* A move gives the task another set of cgroups, and that pointer is much cheaper to read than the id. */
    const __u64 key = sample_key(TS_EVENT_sched_task_cgroup, (__u64)task);
    const __u64 hash = mix(mix(key, pid), (__u64)FIELD(task, cgroups));
    __u64 *last = last_sample(key);
    if (!last || *last == hash)
        return;
    struct cgroup *cgroup = cgroup_of(task);
    if (EMIT(sched_task_cgroup, name_of(task), id_of(cgroup))) {
        *last = hash;
        name_cgroups(cgroup);
    }
}

/* Run once on each CPU at the start, for a task that may never leave it. */
SEC("raw_tp") int on_start(void *context)
{
    sample_cgroup((struct task_struct *)bpf_get_current_task());
    return 0;
}

TRACEPOINT(cgroup_attach_task, struct cgroup *cgroup, const char *path, struct task_struct *task,
           _Bool threadgroup)
{
    struct cgroup *own = cgroup_of(task);
    if (FIELD(cgroup, root) == FIELD(own, root) &&
        EMIT(sched_cgroup_move, id_of(cgroup), FIELD(task, pid), threadgroup))
        name_cgroups(cgroup);
    return 0;
}

/* Unlike a kprobe, these are not skipped when they interrupt a probe of the balancer. */
SEC("fexit/throttle_cfs_rq") int BPF_PROG(on_throttle_cfs_rq, struct cfs_rq *queue)
{
    struct cgroup *cgroup = BPF_CORE_READ(queue, tg, css.cgroup);
    if (EMIT(throttle_cfs_rq, id_of(cgroup), BPF_CORE_READ(queue, rq, cpu), FLAG(queue, throttled)))
        name_cgroups(cgroup);
    return 0;
}

SEC("fentry/unthrottle_cfs_rq") int BPF_PROG(on_unthrottle_cfs_rq, struct cfs_rq *queue)
{
    struct cgroup *cgroup = BPF_CORE_READ(queue, tg, css.cgroup);
    if (EMIT(unthrottle_cfs_rq, id_of(cgroup), BPF_CORE_READ(queue, rq, cpu)))
        name_cgroups(cgroup);
    return 0;
}
