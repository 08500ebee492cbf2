#include "loader/workspace.h"

#include "base/error.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SCRATCH_PREFIX "timeslice-"

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void drop_scratch(TsWorkspace *self)
{
    if (self->scratch)
        ts_remove_tree(self->scratch);
    g_clear_pointer(&self->scratch, g_free);
    if (self->lock_fd >= 0)
        close(g_steal_fd(&self->lock_fd));
}

/* The kernel drops the lock however the process ends. Until it is taken, another process may sweep the folder
 * away, and then a new one is made. */
static gboolean make_scratch(TsWorkspace *self, const char *folder)
{
    do {
        drop_scratch(self);
        g_autofree char *unique = g_uuid_string_random();
        self->scratch = g_strconcat(folder, "/" SCRATCH_PREFIX, unique, NULL);
        if (mkdir(self->scratch, 0700) != 0)
            return FALSE;
        self->lock_fd = open_folder(self->scratch);
        if (self->lock_fd < 0 && errno != ENOENT)
            return FALSE;
        /* Where folders cannot be locked, they cannot be swept either. */
        TEMP_FAILURE_RETRY(flock(self->lock_fd, LOCK_EX));
    } while (access(self->scratch, F_OK) != 0 && errno == ENOENT);
    return TRUE;
}

TsWorkspace *ts_workspace_new(const char *folder, GError **error)
{
    g_autoptr(TsWorkspace) self = g_new(TsWorkspace, 1);
    *self = (TsWorkspace){.lock_fd = -1, .store_fd = -1};
    if (make_scratch(self, folder) && (self->store_fd = ts_open_nameless(self->scratch)) >= 0)
        return g_steal_pointer(&self);
    ts_fail(error, TS_ERROR_OUTPUT, _("cannot write the decoded events: %s"), g_strerror(errno));
    return NULL;
}

void ts_workspace_free(TsWorkspace *workspace)
{
    drop_scratch(workspace);
    if (workspace->store_fd >= 0)
        close(workspace->store_fd);
    g_free(workspace);
}

static void remove_if_abandoned(const char *scratch)
{
    const int fd = open_folder(scratch);
    if (fd < 0)
        return;
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_uid == geteuid() && flock(fd, LOCK_EX | LOCK_NB) == 0)
        ts_remove_tree(scratch);
    close(fd);
}

void ts_workspace_sweep(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, SCRATCH_PREFIX) || !g_uuid_string_is_valid(name + strlen(SCRATCH_PREFIX)))
            continue;
        g_autofree char *scratch = g_build_filename(folder, name, NULL);
        remove_if_abandoned(scratch);
    }
}

guint64 ts_free_bytes(const char *folder)
{
    struct statvfs system;
    return access(folder, W_OK | X_OK) == 0 && statvfs(folder, &system) == 0
               ? (guint64)system.f_bavail * system.f_frsize
               : 0;
}
