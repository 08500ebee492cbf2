/* The members of kernel types that we read. libbpf finds their places in the running kernel (CO-RE), and
 * ignores a name's ___suffix, which here marks an older layout. */
#pragma once

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

enum {
    UCLAMP_MIN,
    UCLAMP_MAX,
    UCLAMP_CNT
};

enum cpu_idle_type {
    CPU_IDLE
};

enum migration_type {
    migrate_load
};

enum req_flag_bits {
    __REQ_SYNC,
    __REQ_META,
    __REQ_FUA,
    __REQ_PREFLUSH,
    __REQ_RAHEAD
};

enum cgroup_subsys_id {
    cpu_cgrp_id
};

struct kernfs_node {
    const char *name;
    unsigned long long id;
};

struct cgroup_root {
    int hierarchy_id;
};

struct cgroup_subsys_state {
    struct cgroup *cgroup;
    struct cgroup_subsys_state *parent;
};

struct cgroup {
    struct cgroup_subsys_state self;
    struct kernfs_node *kn;
    struct cgroup_root *root;
};

struct css_set {
    struct cgroup_subsys_state *subsys[1];
    struct cgroup *dfl_cgrp;
};

struct task_group {
    struct cgroup_subsys_state css;
    struct cfs_rq **cfs_rq;
};

struct sched_avg {
    unsigned long load_avg, runnable_avg, util_avg;
    unsigned int util_est;
};

struct util_est {
    unsigned int enqueued, ewma;
};

struct sched_avg___before_6_8 {
    struct util_est util_est;
};

struct sched_entity {
    unsigned char sched_delayed;
    struct cfs_rq *my_q;
    struct sched_avg avg;
};

struct thread_info {
    unsigned int cpu;
};

struct cpumask {
    unsigned long bits[1];
};

struct uclamp_se {
    unsigned int value : 11, active : 1;
};

struct task_struct {
    struct thread_info thread_info;
    unsigned int __state;
    int exit_state, on_cpu, prio, normal_prio, pid, tgid;
    char comm[16];
    struct sched_entity se;
    struct task_group *sched_task_group;
    const struct cpumask *cpus_ptr;
    struct cpumask cpus_mask;
    struct files_struct *files;
    struct css_set *cgroups;
    struct uclamp_se uclamp_req[UCLAMP_CNT], uclamp[UCLAMP_CNT];
};

struct task_struct___before_5_16 {
    unsigned int cpu;
};

struct cfs_rq {
    struct sched_avg avg;
    struct rq *rq;
    struct task_group *tg;
    int throttled, throttle_count;
};

struct root_domain {
    _Bool overloaded, overutilized;
};

struct root_domain___before_6_10 {
    int overload;
};

struct sched_domain {
    struct sched_domain *parent;
    unsigned int busy_factor, balance_interval, nr_balance_failed;
    int level;
};

struct uclamp_rq {
    unsigned int value;
};

struct rq {
    int cpu;
    unsigned int nr_running;
    unsigned long cpu_capacity, misfit_task_load;
    struct cfs_rq cfs;
    struct sched_avg avg_rt, avg_dl, avg_irq, avg_hw;
    struct uclamp_rq uclamp[UCLAMP_CNT];
    struct root_domain *rd;
    struct sched_domain *sd;
};

struct rq___before_6_10 {
    struct sched_avg avg_thermal;
};

struct irqaction {
    const char *name;
};

struct linux_binprm {
    const char *filename;
};

struct super_block {
    unsigned long s_magic;
};

struct inode {
    struct super_block *i_sb;
};

struct qstr {
    const unsigned char *name;
};

struct dentry {
    struct qstr d_name;
};

struct path {
    struct dentry *dentry;
};

struct file {
    struct path f_path;
    struct inode *f_inode;
    void *private_data;
};

struct fdtable {
    struct file **fd;
};

struct files_struct {
    struct fdtable *fdt;
};

struct lb_env {
    struct sched_domain *sd;
    struct rq *dst_rq;
    int src_cpu, dst_cpu;
    unsigned int flags;
    enum migration_type migration_type;
};

struct timerqueue_node {
    long long expires;
};

struct hrtimer {
    struct timerqueue_node node;
    long long _softexpires;
    void *function;
};

struct timer_list {
    void *function;
};

struct work_struct {
    void *func;
};

struct gendisk {
    int major, first_minor;
};

struct request_queue {
    struct gendisk *disk;
};

struct request {
    struct request_queue *q;
    unsigned int cmd_flags, __data_len;
    unsigned long long __sector;
};

struct bpf_prog {
    void *stats;
};

struct bpf_array {
    void *pptrs[0];
};

#pragma clang attribute pop
