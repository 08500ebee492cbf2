#include "store/loan.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define NS_PER_SECOND G_GINT64_CONSTANT(1000000000)
#define COARSEST_TICK_NS (3 * NS_PER_SECOND)
#define COPIED_AT_ONCE ((gsize)8 << 20)

/* A mapping that the handler of SIGBUS knows. It takes no lock, so these are used again and never freed. */
typedef struct Guard Guard;
struct Guard {
    guint8 *bytes; /* NULL while it guards nothing */
    gsize size;
    gint has_faulted;
    gint is_taken;
    Guard *next;
};

struct TsLoan {
    int fd;
    TsFileStamp stamp;
    Guard *guard;
    GMutex ending;
    gint has_ended;
};

static Guard *guards;
static struct sigaction earlier_action;

TsFileStamp ts_file_stamp(int fd)
{
    /* A network file system would otherwise answer from memory. */
    struct statx status;
    if (statx(fd, "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_INO | STATX_SIZE | STATX_MTIME, &status) != 0)
        return (TsFileStamp){0};
    return (TsFileStamp){
        .device = (guint64)status.stx_dev_major << 32 | status.stx_dev_minor,
        .inode = status.stx_ino,
        .size = status.stx_size,
        .modified_ns = (gint64)((guint64)status.stx_mtime.tv_sec * NS_PER_SECOND + status.stx_mtime.tv_nsec),
    };
}

gboolean ts_file_stamp_has_settled(TsFileStamp stamp)
{
    return stamp.size > 0 && stamp.modified_ns < g_get_real_time() * 1000 - COARSEST_TICK_NS;
}

gboolean ts_fail_as_changed(GError **error)
{
    return ts_fail(error, TS_ERROR_INPUT, _("it changed while it was being read; open it again"));
}

static gboolean has_stamp(int fd, TsFileStamp stamp)
{
    const TsFileStamp now = ts_file_stamp(fd);
    return memcmp(&now, &stamp, sizeof stamp) == 0;
}

/* A page past the end of a file that was cut short raises this. Zeros take the file's place, and the reader
 * goes on. Any other fault happens once more, for whoever had the signal before. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
    const int saved_errno = errno;
    Guard *guard = g_atomic_pointer_get(&guards);
    for (; guard; guard = guard->next) {
        const guint8 *bytes = g_atomic_pointer_get(&guard->bytes);
        if (bytes && (guintptr)info->si_addr - (guintptr)bytes < guard->size)
            break;
    }
    if (guard)
        g_atomic_int_set(&guard->has_faulted, TRUE);
    if (!guard || mmap(guard->bytes, guard->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
                      MAP_FAILED)
        sigaction(SIGBUS, &earlier_action, NULL);
    errno = saved_errno;
}

static Guard *guard_mapping(guint8 *bytes, gsize size)
{
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!guards)
        sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
                  &earlier_action);
    Guard *guard = guards;
    while (guard && g_atomic_int_get(&guard->is_taken))
        guard = guard->next;
    if (!guard) {
        guard = TS_NEW(Guard, .next = guards);
        g_atomic_pointer_set(&guards, guard);
    }
    guard->is_taken = TRUE;
    guard->has_faulted = FALSE;
    guard->size = size;
    g_atomic_pointer_set(&guard->bytes, bytes);
    return guard;
}

TsLoan *ts_loan_new(const char *path, TsFileStamp stamp, GError **error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    guint8 *bytes = MAP_FAILED;
    if (fd >= 0 && !has_stamp(fd, stamp))
        ts_fail_as_changed(error);
    else if (fd < 0 || (bytes = mmap(NULL, stamp.size, PROT_READ, MAP_SHARED, fd, 0)) == MAP_FAILED)
        ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(errno));
    if (bytes == MAP_FAILED) {
        if (fd >= 0)
            close(fd);
        return NULL;
    }
    TsLoan *loan = TS_NEW(TsLoan, .fd = fd, .stamp = stamp, .guard = guard_mapping(bytes, stamp.size));
    g_mutex_init(&loan->ending);
    return loan;
}

void ts_loan_free(TsLoan *loan)
{
    munmap(g_atomic_pointer_exchange(&loan->guard->bytes, NULL), loan->stamp.size);
    g_atomic_int_set(&loan->guard->is_taken, FALSE);
    g_mutex_clear(&loan->ending);
    close(loan->fd);
    g_free(loan);
}

const guint8 *ts_loan_bytes(const TsLoan *loan)
{
    return loan->guard->bytes;
}

/* The kernel changes a file's time before its bytes, so bytes that were read before this are the old ones. */
gboolean ts_loan_check(TsLoan *loan, GError **error)
{
    const gboolean is_whole = has_stamp(loan->fd, loan->stamp) && !g_atomic_int_get(&loan->guard->has_faulted);
    return is_whole || g_atomic_int_get(&loan->has_ended) || ts_fail_as_changed(error);
}

static gboolean fail_to_copy(const char *folder, int cause, GError **error)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("cannot keep a copy of its events in “%s”: %s"), folder,
                   g_strerror(cause));
}

static gboolean copy_into(TsLoan *loan, int copy, const char *folder, GCancellable *cancellable, GError **error)
{
    const gsize size = loan->stamp.size;
    for (gsize at = 0; at < size; at += COPIED_AT_ONCE) {
        const gboolean is_written =
            ts_write_at(copy, loan->guard->bytes + at, MIN(size - at, COPIED_AT_ONCE), at);
        const int cause = errno;
        if (!ts_loan_check(loan, error) || g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        if (!is_written)
            return fail_to_copy(folder, cause, error);
    }
    if (mmap(loan->guard->bytes, size, PROT_READ, MAP_SHARED | MAP_FIXED, copy, 0) == MAP_FAILED)
        return fail_to_copy(folder, errno, error);
    /* Other threads have read the file itself until just now. */
    return ts_loan_check(loan, error);
}

static gboolean copy_to(TsLoan *loan, const char *folder, GCancellable *cancellable, GError **error)
{
    const int copy = ts_open_nameless(folder);
    if (copy < 0)
        return fail_to_copy(folder, errno, error);
    const gboolean is_done = copy_into(loan, copy, folder, cancellable, error);
    close(copy);
    return is_done;
}

gboolean ts_loan_end(TsLoan *loan, GCancellable *cancellable, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loan->ending);
    if (loan->has_ended)
        return TRUE;
    /* The cache folder comes first, since the temporary one may be memory. */
    g_autofree char *cache = ts_cache_folder();
    g_autoptr(GError) cause = NULL;
    const gboolean is_done =
        copy_to(loan, cache, cancellable, &cause) || (g_error_matches(cause, TS_ERROR, TS_ERROR_OUTPUT) &&
                                                      copy_to(loan, g_get_tmp_dir(), cancellable, NULL));
    g_atomic_int_set(&loan->has_ended, is_done);
    if (!is_done)
        g_propagate_error(error, g_steal_pointer(&cause));
    return is_done;
}
