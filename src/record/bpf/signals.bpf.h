/* PELT and its relatives, for run queues and tasks. */
#pragma once

#include "emit.h"

#define UTIL_AVG_UNCHANGED 0x80000000U

#define AVERAGES(average) FIELD(average, load_avg), FIELD(average, runnable_avg), FIELD(average, util_avg)

/* NULL for a control group's queue. */
static __always_inline struct rq *rq_of_root(struct cfs_rq *queue)
{
    struct rq *rq = CONTAINER_OF(queue, struct rq, cfs);
    return !bpf_core_field_exists(queue->rq) || FIELD(queue, rq) == rq ? rq : NULL;
}

/* NULL for a control group's entity, and for the idle tasks. */
static __always_inline struct task_struct *task_of(struct sched_entity *entity)
{
    if (bpf_core_field_exists(entity->my_q) && FIELD(entity, my_q))
        return NULL;
    struct task_struct *task = CONTAINER_OF(entity, struct task_struct, se);
    return FIELD(task, pid) != 0 ? task : NULL;
}

static __always_inline __u32 util_est_of(struct sched_avg *average)
{
    /* Asking for a type that the kernel lacks would send libbpf to the modules, which takes CAP_SYS_ADMIN. */
    const struct sched_avg___before_6_8 *old = (void *)average;
    if (!bpf_core_field_exists(old->util_est.ewma))
        return FIELD(average, util_est) & ~UTIL_AVG_UNCHANGED;
    const __u32 enqueued = FIELD(old, util_est.enqueued) & ~UTIL_AVG_UNCHANGED;
    const __u32 ewma = FIELD(old, util_est.ewma);
    return enqueued > ewma ? enqueued : ewma;
}

/* Tasks with opposed clamps can put a queue's minimum above its maximum. The minimum then wins. */
static __always_inline TsClamp clamp(__u32 util, __u32 min, __u32 max)
{
    const __u32 capped = util < max ? util : max;
    return (TsClamp){capped > min ? capped : min, min, max};
}

TRACEPOINT(pelt_cfs_tp, struct cfs_rq *queue)
{
    struct rq *rq = rq_of_root(queue);
    struct sched_avg *average = &queue->avg;
    if (rq)
        EMIT_CHANGED(sched_pelt_cfs, rq, FIELD(rq, cpu), AVERAGES(average));
    return 0;
}

TRACEPOINT(pelt_rt_tp, struct rq *rq)
{
    EMIT_CHANGED(sched_pelt_rt, rq, FIELD(rq, cpu), FIELD(rq, avg_rt.util_avg));
    return 0;
}

TRACEPOINT(pelt_dl_tp, struct rq *rq)
{
    EMIT_CHANGED(sched_pelt_dl, rq, FIELD(rq, cpu), FIELD(rq, avg_dl.util_avg));
    return 0;
}

TRACEPOINT(pelt_irq_tp, struct rq *rq)
{
    EMIT_CHANGED(sched_pelt_irq, rq, FIELD(rq, cpu), FIELD(rq, avg_irq.util_avg));
    return 0;
}

TRACEPOINT(pelt_hw_tp, struct rq *rq)
{
    const struct rq___before_6_10 *old = (void *)rq;
    const __u32 load =
        bpf_core_field_exists(rq->avg_hw) ? FIELD(rq, avg_hw.load_avg) : FIELD(old, avg_thermal.load_avg);
    EMIT_CHANGED(sched_pelt_thermal, rq, FIELD(rq, cpu), load);
    return 0;
}

TRACEPOINT(sched_util_est_cfs_tp, struct cfs_rq *queue)
{
    struct rq *rq = rq_of_root(queue);
    if (rq)
        EMIT_CHANGED(sched_util_est_cfs, rq, FIELD(rq, cpu), util_est_of(&queue->avg));
    return 0;
}

TRACEPOINT(uclamp_cfs, struct cfs_rq *queue)
{
    struct rq *rq = rq_of_root(queue);
    if (rq)
        EMIT_CHANGED(uclamp_util_cfs, rq, FIELD(rq, cpu),
                     clamp(FIELD(queue, avg.util_avg), FIELD(rq, uclamp[UCLAMP_MIN].value),
                           FIELD(rq, uclamp[UCLAMP_MAX].value)));
    return 0;
}

TRACEPOINT(sched_cpu_capacity_tp, struct rq *rq)
{
    EMIT_CHANGED(sched_cpu_capacity, rq, FIELD(rq, cpu), FIELD(rq, cpu_capacity));
    return 0;
}

TRACEPOINT(pelt_se_tp, struct sched_entity *entity)
{
    struct task_struct *task = task_of(entity);
    struct sched_avg *average = &entity->avg;
    if (task)
        EMIT_CHANGED(sched_pelt_se, task, name_of(task), AVERAGES(average));
    return 0;
}

TRACEPOINT(sched_util_est_se_tp, struct sched_entity *entity)
{
    struct task_struct *task = task_of(entity);
    if (task)
        EMIT_CHANGED(sched_util_est_se, task, name_of(task), util_est_of(&entity->avg));
    return 0;
}

TRACEPOINT(uclamp_se, struct sched_entity *entity)
{
    struct task_struct *task = task_of(entity);
    if (!task)
        return 0;
    const struct uclamp_se *min = &task->uclamp[UCLAMP_MIN];
    const struct uclamp_se *max = &task->uclamp[UCLAMP_MAX];
    /* The kernel works out no effective clamps until somebody first uses one. */
    if (!BPF_CORE_READ_BITFIELD_PROBED(max, active) && !BPF_CORE_READ_BITFIELD_PROBED(max, value)) {
        min = &task->uclamp_req[UCLAMP_MIN];
        max = &task->uclamp_req[UCLAMP_MAX];
    }
    EMIT_CHANGED(uclamp_util_se, task, name_of(task),
                 clamp(FIELD(entity, avg.util_avg), BPF_CORE_READ_BITFIELD_PROBED(min, value),
                       BPF_CORE_READ_BITFIELD_PROBED(max, value)));
    return 0;
}

TRACEPOINT(sched_update_nr_running_tp, struct rq *rq, int change)
{
    return EMIT(sched_update_nr_running, FIELD(rq, cpu), change, FIELD(rq, nr_running));
}
