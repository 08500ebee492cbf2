#include "record/record-output.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/files.h"
#include "ctf-writer/ctf-file.h"
#include "ctf-writer/ctf-stream.h"
#include "record/invoker.h"
#include "record/record-metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    TsCtfStream stream;
    TsCtfFile file;
} Cpu;

struct TsRecordOutput {
    char *path;
    int folder;
    gboolean made_folder;
    GPtrArray *made_files; /* names */
    const TsRecordSchema *schema;
    Cpu *cpus;
    guint n_cpus;
    guint64 events;
    int write_errno;
};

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

TsRecordOutput *ts_record_output_new(const char *path, GError **error)
{
    const gboolean made = mkdir(path, 0777) == 0;
    const gboolean existed = !made && errno == EEXIST;
    if (existed && !is_empty_folder(path)) {
        ts_fail(error, TS_ERROR_OUTPUT, _("“%s” already exists. Name a new or empty folder."), path);
        return NULL;
    }
    const int folder = made ? open_made_folder(path) : existed ? open(path, O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder < 0) {
        fail_to_write(path, errno, error);
        return NULL;
    }
    if (made)
        ts_invoker_give(folder);
    return TS_NEW(TsRecordOutput, .path = g_strdup(path), .folder = folder, .made_folder = made,
                  .made_files = g_ptr_array_new_with_free_func(g_free));
}

void ts_record_output_free(TsRecordOutput *output)
{
    gboolean has_packets = FALSE;
    for (guint cpu = 0; cpu < output->n_cpus; cpu++) {
        has_packets |= output->cpus[cpu].file.size > 0;
        close(output->cpus[cpu].file.fd);
        ts_ctf_stream_clear(&output->cpus[cpu].stream);
    }
    g_free(output->cpus);
    if (!has_packets) {
        for (guint i = 0; i < output->made_files->len; i++)
            unlinkat(output->folder, output->made_files->pdata[i], 0);
        if (output->made_folder)
            rmdir(output->path);
    }
    close(output->folder);
    g_ptr_array_unref(output->made_files);
    g_free(output->path);
    g_free(output);
}

static int make_file(TsRecordOutput *output, const char *name)
{
    const int fd = openat(output->folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0) {
        g_ptr_array_add(output->made_files, g_strdup(name));
        ts_invoker_give(fd);
    }
    return fd;
}

gboolean ts_record_output_describe(TsRecordOutput *output, const TsRecordSchema *schema, TsEventSet enabled,
                                   const TsMachine *machine, GError **error)
{
    output->schema = schema;
    g_autoptr(GString) metadata = ts_record_metadata(schema, enabled, machine);
    const int fd = make_file(output, "metadata");
    const int cause = fd >= 0 && ts_write_at(fd, metadata->str, metadata->len, 0) ? 0 : errno;
    if (fd >= 0)
        close(fd);
    if (cause)
        return fail_to_write(output->path, cause, error);

    output->cpus = g_new(Cpu, machine->n_cpus);
    for (; output->n_cpus < machine->n_cpus; output->n_cpus++) {
        Cpu *cpu = &output->cpus[output->n_cpus];
        g_autofree char *name = g_strdup_printf("cpu%u", output->n_cpus);
        cpu->file = (TsCtfFile){.fd = make_file(output, name)};
        if (cpu->file.fd < 0)
            return fail_to_write(output->path, errno, error);
        ts_ctf_stream_init(&cpu->stream, output->n_cpus, (TsCtfSink){ts_ctf_file_write, &cpu->file});
    }
    return TRUE;
}

void ts_record_output_begin(TsRecordOutput *output, guint64 time)
{
    for (guint cpu = 0; cpu < output->n_cpus; cpu++)
        ts_ctf_stream_begin(&output->cpus[cpu].stream, time);
}

/* The count wraps. A record that was interrupted comes behind the interrupt's, with an older count and time. */
static void note_losses(TsCtfStream *stream, guint32 lost, guint64 time)
{
    const gint32 newly_lost = (gint32)(lost - (guint32)stream->lost);
    if (newly_lost > 0)
        ts_ctf_stream_add_loss(stream, newly_lost, time);
}

gboolean ts_record_output_add(TsRecordOutput *output, guint cpu, const TsRecord *record)
{
    TsCtfStream *stream = &output->cpus[cpu].stream;
    if (output->write_errno)
        return FALSE;
    note_losses(stream, record->lost, record->time);
    ts_ctf_stream_begin_event(stream, record->id, record->time);
    g_string_append_len(stream->packet, (const char *)&record->tid, sizeof record->tid);
    ts_record_schema_encode(output->schema, record, stream->packet);
    ts_ctf_stream_end_event(stream);
    output->events++;
    output->write_errno = output->cpus[cpu].file.failure;
    return output->write_errno == 0;
}

gboolean ts_record_output_end(TsRecordOutput *output, guint64 time, const guint32 *lost, GError **error)
{
    for (guint cpu = 0; cpu < output->n_cpus && !output->write_errno; cpu++) {
        note_losses(&output->cpus[cpu].stream, lost[cpu], time);
        ts_ctf_stream_flush(&output->cpus[cpu].stream, time);
        output->write_errno = output->cpus[cpu].file.failure;
    }
    return output->write_errno == 0 || fail_to_write(output->path, output->write_errno, error);
}

guint64 ts_record_output_events(const TsRecordOutput *output)
{
    return output->events;
}

guint64 ts_record_output_lost(const TsRecordOutput *output)
{
    guint64 lost = 0;
    for (guint cpu = 0; cpu < output->n_cpus; cpu++)
        lost += output->cpus[cpu].stream.lost;
    return lost;
}
