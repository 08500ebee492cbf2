#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

void ts_hold_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    remove(path);
    return 0;
}

void ts_remove_tree(const char *path)
{
    const int open_folders = 32;
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}

/* Only an O_TMPFILE can be given a name later, but not every file system has them. */
int ts_open_nameless(const char *folder)
{
    int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        return fd;
    g_autofree char *path = g_build_filename(folder, "nameless-XXXXXX", NULL);
    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

gboolean ts_write_at(int fd, const void *data, gsize size, guint64 offset)
{
    for (gsize done = 0; done < size;) {
        const gssize written = pwrite(fd, (const char *)data + done, size - done, offset + done);
        if (written < 0 && errno != EINTR)
            return FALSE;
        done += MAX(written, 0);
    }
    return TRUE;
}
