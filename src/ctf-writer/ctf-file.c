#include "ctf-writer/ctf-file.h"

#include "base/files.h"

#include <errno.h>
#include <unistd.h>

void ts_ctf_file_write(gpointer data, const char *packet, gsize size)
{
    TsCtfFile *file = data;
    if (file->failure)
        return;
    if (ts_write_at(file->fd, packet, size, file->size)) {
        file->size += size;
        return;
    }
    file->failure = errno;
    if (ftruncate(file->fd, file->size) != 0)
        g_debug("The last packet stays cut short");
}
