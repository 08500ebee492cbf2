#include "record/folder-destination.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/units.h"
#include "ctf-writer/ctf-file.h"
#include "record/invoker.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    TsRecordDestination destination;
    char *path;
    int fd;
    gboolean is_made;
    GHashTable *files; /* name to TsCtfFile */
    gboolean has_packets;
    gboolean has_begun;
    TsRecordingState state;
} Folder;

static gboolean fail_to_write(const char *path, int cause, GError **error)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("Cannot write the trace “%s”: %s"), path, g_strerror(cause));
}

static gboolean is_empty_folder(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder && !g_dir_read_name(folder);
}

/* Whoever can write the parent folder must not be able to swap a link in, and be given its target. */
static int open_made_folder(const char *path)
{
    /* A trailing slash would defeat O_NOFOLLOW. */
    gsize length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    g_autofree char *name = g_strndup(path, length);
    return open(name, O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
}

static void close_file(gpointer file)
{
    close(((TsCtfFile *)file)->fd);
    g_free(file);
}

/* Leaves the cause of a failure in errno. */
static TsCtfFile *make_file(Folder *folder, const char *name)
{
    /* The name may come from another machine. */
    if (strchr(name, '/')) {
        errno = EINVAL;
        return NULL;
    }
    const int fd = openat(folder->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0)
        return NULL;
    ts_invoker_give(fd);
    TsCtfFile *file = TS_NEW(TsCtfFile, .fd = fd);
    g_hash_table_insert(folder->files, g_strdup(name), file);
    return file;
}

static gboolean append(TsRecordDestination *destination, const char *name, const void *bytes, gsize size,
                       GError **error)
{
    Folder *folder = (Folder *)destination;
    TsCtfFile *file = g_hash_table_lookup(folder->files, name);
    if (!file && !(file = make_file(folder, name)))
        return fail_to_write(folder->path, errno, error);
    ts_ctf_file_write(file, bytes, size);
    if (file->failure)
        return fail_to_write(folder->path, file->failure, error);
    folder->has_packets |= !g_str_equal(name, TS_METADATA_FILE);
    return TRUE;
}

static void print_progress(TsRecordDestination *destination, const TsRecordProgress *progress)
{
    Folder *folder = (Folder *)destination;
    if (progress->state == TS_RECORDING_FINISHED) {
        g_autofree char *events = ts_format_count(progress->events);
        g_printerr(_("Events written to “%s”: %s\n"), folder->path, events);
    } else if (!folder->has_begun) {
        g_printerr(_("Recording to “%s”. Press Ctrl+C to stop.\n"), folder->path);
    }
    if (progress->state == TS_RECORDING_TRIGGERED && folder->state != progress->state)
        g_printerr("%s\n", _("The trigger has fired."));
    folder->state = progress->state;
    folder->has_begun = TRUE;
}

static void print_warning(TsRecordDestination *destination, const char *message)
{
    ts_print_warning("%s", message);
}

static void remove_file(gpointer name, gpointer file, gpointer folder)
{
    unlinkat(((Folder *)folder)->fd, name, 0);
}

static void free_folder(TsRecordDestination *destination)
{
    Folder *folder = (Folder *)destination;
    if (!folder->has_packets) {
        g_hash_table_foreach(folder->files, remove_file, folder);
        if (folder->is_made)
            rmdir(folder->path);
    }
    close(folder->fd);
    g_hash_table_unref(folder->files);
    g_free(folder->path);
    g_free(folder);
}

TsRecordDestination *ts_folder_destination_new(const char *path, GError **error)
{
    const gboolean made = mkdir(path, 0777) == 0;
    const gboolean existed = !made && errno == EEXIST;
    if (existed && !is_empty_folder(path)) {
        ts_fail(error, TS_ERROR_OUTPUT, _("“%s” already exists. Name a new or empty folder."), path);
        return NULL;
    }
    const int fd = made ? open_made_folder(path) : existed ? open(path, O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0) {
        fail_to_write(path, errno, error);
        return NULL;
    }
    if (made)
        ts_invoker_give(fd);
    Folder *folder = TS_NEW(Folder, .path = g_strdup(path), .fd = fd, .is_made = made,
                            .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_file));
    folder->destination = (TsRecordDestination){
        .append = append, .progress = print_progress, .warn = print_warning, .free = free_folder};
    return &folder->destination;
}
