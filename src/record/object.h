/* The compiled kernel half, which is built into the program. */
#pragma once

#include <bpf/libbpf.h>
#include <glib.h>

typedef struct bpf_object TsBpfObject;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsBpfObject, bpf_object__close)

/* Only parses it: nothing reaches the kernel yet. */
TsBpfObject *ts_bpf_object_open(GError **error);
