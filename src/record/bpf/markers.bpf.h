/* What programs write to trace_marker. The tracer's own functions cannot be probed, so writes are looked at. */
#pragma once

#include "skips.bpf.h"

#include <linux/magic.h>

#define MAX_MARKER_VECTORS 8

typedef struct {
    const char *base;
    unsigned long length;
} Vector;

const char marker_file[] SEC(".rodata.texts") = "trace_marker";
const char
    faulted_text[] SEC(".rodata.texts") = "<faulted>"; /* as the kernel calls one that is not in memory */

/* Too large for the stack. The kernel runs one kprobe at a time on a CPU. */
struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, char[TS_MARKER_SIZE]);
} marker_texts SEC(".maps");

/* That of any instance. */
static __always_inline _Bool is_trace_marker(struct file *file)
{
    if (BPF_CORE_READ(file, f_inode, i_sb, s_magic) != TRACEFS_MAGIC)
        return 0;
    char name[sizeof marker_file];
    bpf_probe_read_kernel(name, sizeof name, BPF_CORE_READ(file, f_path.dentry, d_name.name));
    for (__u32 i = 0; i < sizeof marker_file; i++)
        if (name[i] != marker_file[i])
            return 0;
    return 1;
}

static __noinline int write_marker(const char *user_text, unsigned long count)
{
    char *text = bpf_map_lookup_elem(&marker_texts, &(__u32){0});
    if (!text || count == 0)
        return 0;
    __u64 length = count < TS_MARKER_SIZE ? count : TS_MARKER_SIZE - 1;
    /* The verifier must see the bound on the very register that is used. */
    barrier_var(length);
    length &= TS_MARKER_SIZE - 1;
    if (bpf_probe_read_user(text, length, user_text) != 0) {
        __builtin_memcpy(text, faulted_text, sizeof faulted_text);
        length = sizeof faulted_text;
    }
    text[length] = '\0';
    char *last = &text[(length - 1) & (TS_MARKER_SIZE - 1)];
    if (*last == '\n')
        *last = '\0';

    /* A record's size must be a constant. */
    if (length < 64)
        return emit(TS_EVENT_tracing_mark_write, text, 64, NULL);
    if (length < 256)
        return emit(TS_EVENT_tracing_mark_write, text, 256, NULL);
    return emit(TS_EVENT_tracing_mark_write, text, TS_MARKER_SIZE, NULL);
}

/* Not an fentry, which can be preempted, and is then skipped for the very task that preempted it. */
SEC("kprobe") int BPF_KPROBE(on_write, struct file *file, const void *source, unsigned long count)
{
    if (!is_trace_marker(file))
        return 0;
    note_skips(TS_EVENT_tracing_mark_write);
    if (bpf_get_attach_cookie(ctx) == TS_CALL_WRITE) {
        write_marker(source, count);
        return 0;
    }
    /* The kernel makes a marker of each part. */
    for (__u32 i = 0; i < MAX_MARKER_VECTORS && i < count; i++) {
        Vector vector;
        if (bpf_probe_read_user(&vector, sizeof vector, (const Vector *)source + i) == 0)
            write_marker(vector.base, vector.length);
    }
    if (count > MAX_MARKER_VECTORS)
        write_skips(TS_EVENT_tracing_mark_write, bpf_ktime_get_ns(), count - MAX_MARKER_VECTORS);
    return 0;
}
