#include "record/object.h"

#include "base/error.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>

TsBpfObject *ts_bpf_object_open(GError **error)
{
    /* libbpf reads the bytes until the object is loaded. */
    static GBytes *elf;
    if (!elf)
        elf = g_resources_lookup_data("/org/timeslice/record/recorder.bpf.o", 0, NULL);
    LIBBPF_OPTS(bpf_object_open_opts, options, .object_name = "timeslice");
    TsBpfObject *object = bpf_object__open_mem(g_bytes_get_data(elf, NULL), g_bytes_get_size(elf), &options);
    if (!object)
        ts_fail(error, TS_ERROR_INPUT, _("Cannot open the recorder’s eBPF programs: %s"), g_strerror(errno));
    return object;
}
