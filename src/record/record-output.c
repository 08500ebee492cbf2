#include "record/record-output.h"

#include "base/error.h"
#include "base/files.h"
#include "record/invoker.h"
#include "record/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PACKET_BYTES (256 * 1024)

typedef struct {
    int fd;
    guint cpu;
    guint64 size;    /* of the file */
    GString *packet; /* room for the header, then events */
    guint64 packet_begin;
    guint64 time; /* the latest */
    guint64 lost;
} Stream;

struct TsRecordOutput {
    char *path;
    int folder;
    gboolean made_folder;
    GPtrArray *made_files; /* names */
    gboolean has_packets;
    const TsRecordSchema *schema;
    GArray *streams;
    guint64 events;
    int write_errno;
};

static gboolean fail_to_write(const char *path, int cause, GError **error)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("Cannot write the trace “%s”: %s"), path, g_strerror(cause));
}

static void clear_stream(gpointer data)
{
    Stream *stream = data;
    close(stream->fd);
    g_string_free(stream->packet, TRUE);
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
    TsRecordOutput *output = g_new(TsRecordOutput, 1);
    *output = (TsRecordOutput){
        .path = g_strdup(path),
        .folder = folder,
        .made_folder = made,
        .made_files = g_ptr_array_new_with_free_func(g_free),
        .streams = g_array_new(FALSE, FALSE, sizeof(Stream)),
    };
    g_array_set_clear_func(output->streams, clear_stream);
    return output;
}

void ts_record_output_free(TsRecordOutput *output)
{
    g_array_unref(output->streams);
    if (!output->has_packets) {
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

gboolean ts_record_output_describe(TsRecordOutput *output, const TsRecordSchema *schema,
                                   const TsMachine *machine, GError **error)
{
    output->schema = schema;
    g_autofree char *metadata = ts_record_metadata(schema, machine);
    const int fd = make_file(output, "metadata");
    const int cause = fd >= 0 && ts_write_at(fd, metadata, strlen(metadata), 0) ? 0 : errno;
    if (fd >= 0)
        close(fd);
    if (cause)
        return fail_to_write(output->path, cause, error);

    for (guint cpu = 0; cpu < machine->n_cpus; cpu++) {
        g_autofree char *name = g_strdup_printf("cpu%u", cpu);
        Stream stream = {.fd = make_file(output, name), .cpu = cpu};
        if (stream.fd < 0)
            return fail_to_write(output->path, errno, error);
        stream.packet = g_string_set_size(g_string_new(NULL), sizeof(TsRecordPacketHeader));
        g_array_append_val(output->streams, stream);
    }
    return TRUE;
}

void ts_record_output_begin(TsRecordOutput *output, guint64 time)
{
    for (guint cpu = 0; cpu < output->streams->len; cpu++) {
        Stream *stream = &g_array_index(output->streams, Stream, cpu);
        stream->packet_begin = stream->time = time;
    }
}

static void end_packet(TsRecordOutput *output, Stream *stream)
{
    GString *packet = stream->packet;
    const TsRecordPacketHeader header = {
        .magic = TS_CTF_MAGIC,
        .stream_instance_id = stream->cpu,
        .timestamp_begin = stream->packet_begin,
        .timestamp_end = stream->time,
        .content_size = packet->len * 8,
        .packet_size = packet->len * 8,
        .events_discarded = stream->lost,
        .cpu_id = stream->cpu,
    };
    memcpy(packet->str, &header, sizeof header);
    if (!output->write_errno && ts_write_at(stream->fd, packet->str, packet->len, stream->size)) {
        stream->size += packet->len;
        output->has_packets = TRUE;
    } else if (!output->write_errno) {
        output->write_errno = errno;
        if (ftruncate(stream->fd, stream->size) != 0)
            g_debug("The last packet of CPU %u stays cut short", stream->cpu);
    }
    g_string_truncate(packet, sizeof header);
    stream->packet_begin = stream->time;
}

/* CTF dates a loss from the end of one packet to the end of the next, so an empty packet frames it tightly. */
static void advance(TsRecordOutput *output, Stream *stream, guint64 time, guint32 lost)
{
    const gint32 newly_lost = (gint32)(lost - (guint32)stream->lost);
    if (newly_lost > 0)
        end_packet(output, stream);
    /* A record that was interrupted after it was timed comes behind the interrupt's. */
    stream->time = MAX(stream->time, time);
    if (newly_lost > 0) {
        stream->lost += newly_lost;
        end_packet(output, stream);
    }
}

gboolean ts_record_output_add(TsRecordOutput *output, guint cpu, const TsRecord *record)
{
    Stream *stream = &g_array_index(output->streams, Stream, cpu);
    advance(output, stream, record->time, record->lost);
    const TsRecordEventHeader header = {record->id, stream->time, record->tid};
    g_string_append_len(stream->packet, (const char *)&header, sizeof header);
    ts_record_schema_encode(output->schema, record, stream->packet);
    output->events++;
    if (stream->packet->len >= PACKET_BYTES)
        end_packet(output, stream);
    return output->write_errno == 0;
}

gboolean ts_record_output_end(TsRecordOutput *output, guint64 time, const guint32 *lost, GError **error)
{
    for (guint cpu = 0; cpu < output->streams->len; cpu++) {
        Stream *stream = &g_array_index(output->streams, Stream, cpu);
        advance(output, stream, time, lost[cpu]);
        end_packet(output, stream);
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
    for (guint cpu = 0; cpu < output->streams->len; cpu++)
        lost += g_array_index(output->streams, Stream, cpu).lost;
    return lost;
}
