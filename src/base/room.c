#include "base/room.h"

#include "base/error.h"
#include "base/files.h"
#include "base/memory-size.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define LARGEST_BUDGET ((gsize)512 << 20)
#define HUGE_PAGE ((gsize)2 << 20)
#define READ_WRITE (PROT_READ | PROT_WRITE)

static gssize spent;
static TsShortageFunc shortage_func;

static gsize work_out_budget(void)
{
    const char *stated = g_getenv(TS_BUDGET_VARIABLE);
    guint64 mib;
    if (stated && g_ascii_string_to_unsigned(stated, 10, 0, G_MAXSSIZE >> 21, &mib, NULL))
        return mib << 20;
    struct rlimit data = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &data);
    const guint64 memory = ts_memory_size("/");
    return MIN(LARGEST_BUDGET, MIN(memory / 8, data.rlim_cur / 4));
}

static gsize budget(void)
{
    static gsize one_more; /* g_once takes no 0 */
    if (g_once_init_enter(&one_more))
        g_once_init_leave(&one_more, work_out_budget() + 1);
    return one_more - 1;
}

gboolean ts_budget_spend(gsize size)
{
    if (size > budget())
        return FALSE;
    if (g_atomic_pointer_add(&spent, size) + size <= budget())
        return TRUE;
    ts_budget_refund(size);
    return FALSE;
}

void ts_budget_refund(gsize size)
{
    g_atomic_pointer_add(&spent, -(gssize)size);
}

void ts_on_shortage(TsShortageFunc func)
{
    shortage_func = func;
}

static guint8 *map(gsize size, int flags, int fd)
{
    void *bytes = mmap(NULL, size, READ_WRITE, flags, fd, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}

/* The disk's blocks are taken now, because a mapping that finds none later ends the program. For that reason
 * too, a file system that would write each change to a new block is asked not to. */
static guint8 *map_file_in(const char *folder, gsize size)
{
    const int fd = ts_open_nameless(folder);
    if (fd < 0)
        return NULL;
    ioctl(fd, FS_IOC_SETFLAGS, &(int){FS_NOCOW_FL});
    int cause;
    while ((cause = posix_fallocate(fd, 0, (off_t)size)) == EINTR)
        continue;
    guint8 *bytes = cause ? NULL : map(size, MAP_SHARED, fd);
    cause = cause ? cause : errno;
    close(fd);
    errno = cause;
    return bytes;
}

static void tell_of_shortage(const char *folder, int number)
{
    g_autofree char *cause =
        number == ENOMEM
            ? g_strdup(_("there is not enough memory"))
            : g_strdup_printf(
                  _("the trace needs more memory than it may have, and “%s” cannot take the rest: %s"), folder,
                  g_strerror(number));
    if (!shortage_func) {
        ts_print_error(cause);
        _exit(EXIT_FAILURE);
    }
    shortage_func(cause);
}

/* Its pages cost nothing until they are written, and `ulimit -d` does not count them. If even addresses have
 * run out, this thread waits for other work to end, and the others go on. */
static guint8 *borrow(gsize size)
{
    guint8 *bytes;
    while (!(bytes = map(size, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1)))
        g_usleep(G_USEC_PER_SEC);
    return bytes;
}

static gsize in_huge_pages(gsize size)
{
    return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

TsRoom ts_room_take(gsize size)
{
    TsRoom room = {.size = in_huge_pages(size)};
    if (ts_budget_spend(room.size)) {
        room.bytes = map(room.size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
        room.is_private = room.bytes != NULL;
        if (room.is_private)
            return room;
        ts_budget_refund(room.size);
    }
    /* The cache folder comes first, since the temporary one may be memory. */
    g_autofree char *cache = ts_cache_folder();
    room.bytes = map_file_in(cache, room.size);
    const int cause = errno;
    if (!room.bytes)
        room.bytes = map_file_in(g_get_tmp_dir(), room.size);
    if (!room.bytes) {
        tell_of_shortage(cache, cause);
        room.bytes = borrow(room.size);
    }
    return room;
}

void ts_room_give_back(TsRoom room)
{
    munmap(room.bytes, room.size);
    if (room.is_private)
        ts_budget_refund(room.size);
}

gboolean ts_room_extend(TsRoom *room, gsize size)
{
    size = in_huge_pages(size);
    if (!room->is_private || !ts_budget_spend(size - room->size))
        return FALSE;
    void *bytes = mremap(room->bytes, room->size, size, MREMAP_MAYMOVE);
    if (bytes == MAP_FAILED) {
        ts_budget_refund(size - room->size);
        return FALSE;
    }
    *room = (TsRoom){.bytes = bytes, .size = size, .is_private = TRUE};
    return TRUE;
}
