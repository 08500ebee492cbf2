#include "base/saving.h"

#include "base/error.h"
#include "base/files.h"
#include "base/inputs.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

enum {
    MAX_LINKS = 40, /* as in the kernel */
    COPY_BLOCK = 1 << 20,
};

/* The functions below that return an int give 0, or the errno of their failure. */

typedef struct {
    TsWriteFunc write;
    gconstpointer data;
    GCancellable *cancellable;
    int fd;
    int failure;
} Content;

static ssize_t write_block(void *cookie, const char *bytes, size_t size)
{
    Content *content = cookie;
    for (size_t done = 0; done < size && !content->failure;) {
        const ssize_t written = write(content->fd, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            content->failure = errno;
        else if (g_cancellable_is_cancelled(content->cancellable))
            content->failure = ECANCELED;
        done += MAX(written, 0);
    }
    return content->failure ? 0 : (ssize_t)size;
}

static int pour(Content *content, int fd)
{
    content->fd = fd;
    FILE *file = fopencookie(content, "w", (cookie_io_functions_t){.write = write_block});
    if (!file)
        return errno;
    content->write(file, content->data);
    fclose(file);
    return content->failure;
}

/* The descriptor of ours that `path` itself names, as /dev/fd/1 does; else -1. */
static int descriptor_named(const char *path)
{
    if (g_str_equal(path, "-"))
        return STDOUT_FILENO;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *descriptors = realpath("/proc/self/fd", NULL);
    guint64 fd;
    return real_folder && g_strcmp0(real_folder, descriptors) == 0 &&
                   g_ascii_string_to_unsigned(name, 10, 0, G_MAXINT, &fd, NULL)
               ? (int)fd
               : -1;
}

/* Where the links lead, even if nothing is there yet. It stops at a descriptor. Free with g_free(). */
static char *follow_links(const char *path)
{
    char *place = g_strdup(path);
    for (guint i = 0; i < MAX_LINKS && descriptor_named(place) < 0; i++) {
        g_autofree char *target = g_file_read_link(place, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(place);
        g_free(place);
        place = g_path_is_absolute(target) ? g_steal_pointer(&target) : g_build_filename(folder, target, NULL);
    }
    return place;
}

gboolean ts_path_is_stream(const char *path)
{
    g_autofree char *place = follow_links(path);
    struct stat status;
    return descriptor_named(place) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Gives the draft the old file's owner and rights. FALSE if it cannot stand in for that file. */
static gboolean take_identity(int draft, int old)
{
    struct stat status;
    if (fstat(old, &status) != 0 || status.st_nlink > 1 || fchown(draft, status.st_uid, status.st_gid) != 0)
        return FALSE;
    g_autofree char *list = g_malloc(XATTR_SIZE_MAX);
    const ssize_t size = fgetxattr(old, ACCESS_LIST, list, XATTR_SIZE_MAX);
    fremovexattr(draft, ACCESS_LIST);
    return (size <= 0 || fsetxattr(draft, ACCESS_LIST, list, size, 0) == 0) &&
           fchmod(draft, status.st_mode & ALLPERMS) == 0;
}

static int copy_range(int from, int to, off_t begin, off_t end)
{
    g_autofree char *block = g_malloc(COPY_BLOCK);
    for (off_t at = begin; at < end;) {
        const ssize_t size = pread(from, block, MIN(end - at, COPY_BLOCK), at);
        if (size <= 0 || !ts_write_at(to, block, size, at))
            return size == 0 ? EIO : errno;
        at += size;
    }
    return fsync(to) == 0 ? 0 : errno;
}

/* What lies past the old end goes first, so that a full disk shows while the old content is still whole. */
static int copy_over(int draft, int old)
{
    const off_t size = lseek(draft, 0, SEEK_END);
    const off_t old_size = lseek(old, 0, SEEK_END);
    const int failure = copy_range(draft, old, old_size, size);
    if (ftruncate(old, failure ? old_size : size) != 0 && !failure)
        return errno;
    return failure ? failure : copy_range(draft, old, 0, MIN(size, old_size));
}

/* `*path` becomes its name, to free with g_free(). */
static int open_draft(const char *folder, mode_t mode, char **path)
{
    g_free(*path);
    *path = g_build_filename(folder, ".timeslice-XXXXXX", NULL);
    return g_mkstemp_full(*path, O_RDWR | O_CLOEXEC, (int)mode);
}

/* The content is finished in a draft before it takes the place of `old`, which is -1 for a new file. */
static int replace(const char *place, int old, Content *content)
{
    g_autofree char *folder = g_path_get_dirname(place);
    g_autofree char *draft_path = NULL;
    int draft = open_draft(folder, old < 0 ? 0666 : 0600, &draft_path);
    const gboolean is_beside = draft >= 0;
    /* A file may be writable in a folder that is not. */
    if (!is_beside && old >= 0)
        draft = open_draft(g_get_tmp_dir(), 0600, &draft_path);
    if (draft < 0)
        return errno;

    int failure = pour(content, draft);
    if (!failure && fsync(draft) != 0)
        failure = errno;
    const gboolean is_moved =
        !failure && is_beside && (old < 0 || take_identity(draft, old)) && rename(draft_path, place) == 0;
    if (!failure && !is_moved)
        failure = old < 0 ? errno : copy_over(draft, old);
    if (!is_moved)
        unlink(draft_path);
    close(draft);
    return failure;
}

static int write_to(const char *path, Content *content)
{
    g_autofree char *place = follow_links(path);
    const int descriptor = descriptor_named(place);
    if (descriptor >= 0)
        return pour(content, descriptor);

    /* The path as given lets the kernel judge the links, and the right to write. */
    const int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT ? replace(place, -1, content) : errno;
    const int failure = ts_path_is_stream(path) ? pour(content, fd) : replace(place, fd, content);
    close(fd);
    return failure;
}

gboolean ts_destination_check(const TsDestination *destination, GError **error)
{
    struct stat status;
    const char *path = g_str_equal(destination->path, "-") ? "/dev/stdout" : destination->path;
    if (!destination->inputs || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return TRUE;
    for (const char *const *input = destination->inputs; *input; input++) {
        if (!ts_input_holds(*input, &status))
            continue;
        g_autofree char *name = ts_text_printable(destination->path);
        g_autofree char *input_name = ts_text_printable(*input);
        return ts_fail(error, TS_ERROR_OUTPUT, _("Cannot write “%s”: that would overwrite the input “%s”"),
                       name, input_name);
    }
    return TRUE;
}

gboolean ts_save(const TsDestination *destination, TsWriteFunc write_content, gconstpointer data,
                 GCancellable *cancellable, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(cancellable, error) || !ts_destination_check(destination, error))
        return FALSE;
    const int failure = write_to(destination->path,
                                 &(Content){.write = write_content, .data = data, .cancellable = cancellable});
    if (!failure)
        return TRUE;
    g_autofree char *name = ts_text_printable(destination->path);
    return !g_cancellable_set_error_if_cancelled(cancellable, error) &&
           ts_fail(error, ts_error_of_write(failure), _("Cannot write “%s”: %s"), name, g_strerror(failure));
}

static void write_text(FILE *file, gconstpointer data)
{
    const TsText *text = data;
    fwrite(text->bytes, 1, text->length, file);
}

gboolean ts_save_bytes(const TsDestination *destination, const char *bytes, gsize size,
                       GCancellable *cancellable, GError **error)
{
    return ts_save(destination, write_text, &(TsText){bytes, size}, cancellable, error);
}
