/* What programs write to trace_marker. The tracer's own functions cannot be probed, so writes are looked at. */
#pragma once

#include "emit.h"

#include <linux/magic.h>

#define MAX_MARKER_VECTORS 8

typedef enum {
    WRITER_WRITE,
    WRITER_WRITEV,
    N_WRITERS,
} Writer;

typedef struct {
    const char *base;
    unsigned long length;
} Vector;

const char marker_file[] SEC(".rodata.texts") = "trace_marker";
const char
    faulted_text[] SEC(".rodata.texts") = "<faulted>"; /* as the kernel calls one that is not in memory */

/* Too large for the stack. The kernel never runs a program twice at once on a CPU, so each has one of its own.
 */
struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, N_WRITERS);
    __type(key, __u32);
    __type(value, char[TS_MARKER_SIZE]);
} marker_texts SEC(".maps");

/* That of any instance. */
static __always_inline _Bool is_trace_marker(struct file *file)
{
    if (file->f_inode->i_sb->s_magic != TRACEFS_MAGIC)
        return 0;
    char name[sizeof marker_file];
    bpf_probe_read_kernel(name, sizeof name, BPF_CORE_READ(file, f_path.dentry, d_name.name));
    for (__u32 i = 0; i < sizeof marker_file; i++)
        if (name[i] != marker_file[i])
            return 0;
    return 1;
}

static __noinline int write_marker(__u32 writer, const char *user_text, unsigned long count)
{
    char *text = bpf_map_lookup_elem(&marker_texts, &writer);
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

SEC("fentry/vfs_write") int BPF_PROG(on_vfs_write, struct file *file, const char *text, unsigned long count)
{
    if (is_trace_marker(file))
        write_marker(WRITER_WRITE, text, count);
    return 0;
}

/* The kernel makes a marker of each part. */
SEC("fentry/vfs_writev")
int BPF_PROG(on_vfs_writev, struct file *file, const Vector *vectors, unsigned long count)
{
    if (!is_trace_marker(file))
        return 0;
    for (__u32 i = 0; i < MAX_MARKER_VECTORS && i < count; i++) {
        Vector vector;
        if (bpf_probe_read_user(&vector, sizeof vector, &vectors[i]) == 0)
            write_marker(WRITER_WRITEV, vector.base, vector.length);
    }
    return 0;
}
