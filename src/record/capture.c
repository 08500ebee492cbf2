#include "record/capture.h"

#include "base/containers.h"
#include "base/error.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

/* libbpf reads a ring until it is empty, which a busy CPU's may never be. */
#define RECORDS_PER_TURN 4096

/* The rest of the ring is the time that the reader has to get a CPU. */
#define WAKE_AT_FRACTION 8

#define MOST_WAITING_TASKS 16384

typedef struct {
    TsCapture *capture;
    guint cpu;
    int fd;
    struct ring_buffer *reader;
} Ring;

struct TsCapture {
    TsCaptureSetup setup;
    Ring *rings;
    guint n_rings;
    int epoll;
    TsLiveState *live;
    guint turn_left;
    int look_at_waits;
    int long_waits;
};

static int take_record(void *context, void *record, size_t size)
{
    const Ring *ring = context;
    TsCapture *capture = ring->capture;
    if (!capture->setup.func(ring->cpu, record, size, capture->setup.data))
        return -ECANCELED;
    return --capture->turn_left > 0 ? 0 : -EAGAIN;
}

/* These leave the cause of a failure in errno. */

static gboolean make_ring(TsCapture *capture)
{
    const int fd =
        bpf_map_create(BPF_MAP_TYPE_RINGBUF, "timeslice_ring", 0, 0, capture->setup.ring_bytes, NULL);
    if (fd < 0)
        return FALSE;
    Ring *ring = &capture->rings[capture->n_rings];
    *ring = (Ring){capture, capture->n_rings++, fd};
    ring->reader = ring_buffer__new(fd, take_record, ring, NULL);
    /* A level trigger would wake us for every record that comes while we read. */
    struct epoll_event wanted = {.events = EPOLLIN | EPOLLET};
    return ring->reader && epoll_ctl(capture->epoll, EPOLL_CTL_ADD, fd, &wanted) == 0;
}

static gboolean make_rings(TsCapture *capture)
{
    capture->epoll = epoll_create1(EPOLL_CLOEXEC);
    while (capture->epoll >= 0 && capture->n_rings < capture->setup.n_cpus)
        if (!make_ring(capture))
            return FALSE;
    return capture->epoll >= 0;
}

static gboolean load(TsCapture *capture, TsBpfObject *object)
{
    const TsSettings settings = {
        .wait_limit_ns = capture->setup.wait_limit_ns,
        .wake_bytes = capture->setup.ring_bytes / WAKE_AT_FRACTION,
        .mask_bytes = (capture->n_rings + 63) / 64 * sizeof(guint64),
        .stacks = capture->setup.stacks,
    };
    struct bpf_map *constants = bpf_object__find_map_by_name(object, ".rodata.settings");
    struct bpf_map *rings = bpf_object__find_map_by_name(object, "rings");
    struct bpf_map *open_waits = bpf_object__find_map_by_name(object, "open_waits");
    struct bpf_map *long_waits = bpf_object__find_map_by_name(object, "long_waits");
    struct bpf_program *looker = bpf_object__find_program_by_name(object, "look_at_waits");
    if (settings.wait_limit_ns) {
        bpf_program__set_autoload(looker, TRUE);
        bpf_map__set_max_entries(open_waits, MOST_WAITING_TASKS);
        bpf_map__set_max_entries(long_waits, MOST_WAITING_TASKS);
    }
    if (bpf_map__set_initial_value(constants, &settings, sizeof settings) != 0 ||
        bpf_map__set_inner_map_fd(rings, capture->rings[0].fd) != 0 || bpf_object__load(object) != 0)
        return FALSE;
    capture->look_at_waits = bpf_program__fd(looker);
    capture->long_waits = bpf_map__fd(long_waits);
    for (guint32 cpu = 0; cpu < capture->n_rings; cpu++)
        if (bpf_map_update_elem(bpf_map__fd(rings), &cpu, &capture->rings[cpu].fd, BPF_ANY) != 0)
            return FALSE;
    void *live = mmap(NULL, sizeof(TsLiveState), PROT_READ | PROT_WRITE, MAP_SHARED,
                      bpf_object__find_map_fd_by_name(object, ".data.live"), 0);
    capture->live = live == MAP_FAILED ? NULL : live;
    return capture->live != NULL;
}

TsCapture *ts_capture_new(TsBpfObject *object, const TsCaptureSetup *setup, GError **error)
{
    g_autoptr(TsCapture) capture = g_new(TsCapture, 1);
    *capture = (TsCapture){*setup, g_new(Ring, setup->n_cpus)};
    if (make_rings(capture) && load(capture, object))
        return g_steal_pointer(&capture);
    if (errno == ENOMEM)
        ts_fail(error, TS_ERROR_INPUT, _("There is not enough memory for the buffers. Lower --buffer-size."));
    else if (errno == EPERM)
        ts_fail(error, TS_ERROR_INPUT,
                _("The kernel forbids eBPF here, as it does in containers and lockdown."));
    else
        ts_fail(error, TS_ERROR_INPUT,
                _("The kernel refused the recorder: %s. It needs Linux 5.15 or later; --verbose shows more."),
                g_strerror(errno));
    return NULL;
}

void ts_capture_free(TsCapture *capture)
{
    for (guint cpu = 0; cpu < capture->n_rings; cpu++) {
        ring_buffer__free(capture->rings[cpu].reader);
        close(capture->rings[cpu].fd);
    }
    if (capture->live)
        munmap(capture->live, sizeof(TsLiveState));
    if (capture->epoll >= 0)
        close(capture->epoll);
    g_free(capture->rings);
    g_free(capture);
}

static void look_at_waits(const TsCapture *capture)
{
    LIBBPF_OPTS(bpf_test_run_opts, options);
    if (capture->setup.wait_limit_ns)
        bpf_prog_test_run_opts(capture->look_at_waits, &options);
}

void ts_capture_set_recording(TsCapture *capture, gboolean recording)
{
    /* At the start, this tells the kernel half who the recorder is. At the end, it finds the last waits. */
    look_at_waits(capture);
    g_atomic_int_set(&capture->live->recording, recording);
}

int ts_capture_fd(const TsCapture *capture)
{
    return capture->epoll;
}

gboolean ts_capture_read(TsCapture *capture)
{
    struct epoll_event woken[TS_MAX_CPUS];
    epoll_wait(capture->epoll, woken, G_N_ELEMENTS(woken), 0);
    gboolean more = FALSE;
    for (guint cpu = 0; cpu < capture->n_rings; cpu++) {
        capture->turn_left = RECORDS_PER_TURN;
        more |= ring_buffer__consume(capture->rings[cpu].reader) == -EAGAIN;
    }
    return more;
}

/* Reading the map as a batch would make the kernel skip our probes meanwhile. */
void ts_capture_take_long_waits(TsCapture *capture, GArray *waits)
{
    /* Once the recording has stopped, the kernel half no longer sees waits end. */
    if (capture->live->recording)
        look_at_waits(capture);
    if (!g_atomic_int_and(&capture->live->has_long_waits, 0))
        return;
    g_autoptr(GArray) keys = TS_ARRAY_OF(gint32);
    for (gint32 key; bpf_map_get_next_key(capture->long_waits, keys->len ? &key : NULL, &key) == 0;)
        g_array_append_val(keys, key);
    TS_FOR_EACH (const gint32, key, keys) {
        TsTaskWait wait;
        if (bpf_map_lookup_and_delete_elem(capture->long_waits, key, &wait) == 0)
            g_array_append_val(waits, wait);
    }
}

const guint32 *ts_capture_lost(const TsCapture *capture)
{
    return capture->live->lost;
}
