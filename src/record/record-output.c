#include "record/record-output.h"

#include "base/containers.h"
#include "ctf-writer/ctf-stream.h"
#include "record/record-metadata.h"

typedef struct {
    TsRecordOutput *output;
    TsCtfStream stream;
    guint32 skipped_losses;
    char file[sizeof "cpu4294967295"];
} Cpu;

struct TsRecordOutput {
    TsRecordDestination *destination;
    const TsRecordSchema *schema;
    Cpu *cpus;
    guint64 events;
    guint64 bytes;
    guint64 skipped_runs;
    GError *failure; /* after which nothing more is written */
};

static void write_packet(gpointer data, const char *packet, gsize size)
{
    const Cpu *cpu = data;
    TsRecordOutput *output = cpu->output;
    if (!output->failure &&
        output->destination->append(output->destination, cpu->file, packet, size, &output->failure))
        output->bytes += size;
}

TsRecordOutput *ts_record_output_new(TsRecordDestination *destination, const TsRecordSchema *schema,
                                     TsEventSet enabled, const TsMachine *machine, GError **error)
{
    g_autoptr(GString) metadata = ts_record_metadata(schema, enabled, machine);
    if (!destination->append(destination, TS_METADATA_FILE, metadata->str, metadata->len, error))
        return NULL;
    TsRecordOutput *output = TS_NEW(TsRecordOutput, .destination = destination, .schema = schema,
                                    .cpus = g_new0(Cpu, schema->n_cpus));
    for (guint number = 0; number < schema->n_cpus; number++) {
        Cpu *cpu = &output->cpus[number];
        cpu->output = output;
        g_snprintf(cpu->file, sizeof cpu->file, "cpu%u", number);
        ts_ctf_stream_init(&cpu->stream, number, (TsCtfSink){write_packet, cpu});
    }
    return output;
}

void ts_record_output_free(TsRecordOutput *output)
{
    for (guint cpu = 0; cpu < output->schema->n_cpus; cpu++)
        ts_ctf_stream_clear(&output->cpus[cpu].stream);
    g_free(output->cpus);
    g_clear_error(&output->failure);
    g_free(output);
}

void ts_record_output_begin(TsRecordOutput *output, guint64 time)
{
    for (guint cpu = 0; cpu < output->schema->n_cpus; cpu++)
        ts_ctf_stream_begin(&output->cpus[cpu].stream, time);
}

void ts_record_output_skip_losses(TsRecordOutput *output, guint cpu, guint32 count)
{
    output->cpus[cpu].skipped_losses = count;
}

/* The count wraps. A record that was interrupted comes behind the interrupt's, with an older count and time. */
static void note_losses(Cpu *cpu, guint32 lost, guint64 time)
{
    const gint32 newly_lost = (gint32)(lost - cpu->skipped_losses - (guint32)cpu->stream.lost);
    if (newly_lost > 0)
        ts_ctf_stream_add_loss(&cpu->stream, newly_lost, time);
}

gboolean ts_record_output_add(TsRecordOutput *output, guint cpu, const TsRecord *record)
{
    TsCtfStream *stream = &output->cpus[cpu].stream;
    if (output->failure)
        return FALSE;
    note_losses(&output->cpus[cpu], record->lost, record->time);
    ts_ctf_stream_begin_event(stream, record->id, record->time);
    ts_ctf_append(stream->packet, &record->tid, sizeof record->tid);
    ts_record_schema_encode(output->schema, record, stream->packet);
    ts_ctf_stream_end_event(stream);
    output->events++;
    if (record->id == TS_EVENT_hook_skipped)
        output->skipped_runs += ((const TsPayload *)(record + 1))->hook_skipped.count;
    return !output->failure;
}

gboolean ts_record_output_flush(TsRecordOutput *output, guint64 time)
{
    for (guint cpu = 0; cpu < output->schema->n_cpus; cpu++)
        ts_ctf_stream_flush(&output->cpus[cpu].stream, time);
    return !output->failure;
}

gboolean ts_record_output_end(TsRecordOutput *output, guint64 time, const guint32 *lost, GError **error)
{
    for (guint cpu = 0; cpu < output->schema->n_cpus; cpu++)
        note_losses(&output->cpus[cpu], lost[cpu], time);
    if (ts_record_output_flush(output, time))
        return TRUE;
    g_propagate_error(error, g_error_copy(output->failure));
    return FALSE;
}

TsRecordProgress ts_record_output_progress(const TsRecordOutput *output)
{
    TsRecordProgress progress = {.events = output->events, .bytes = output->bytes};
    for (guint cpu = 0; cpu < output->schema->n_cpus; cpu++)
        progress.lost += output->cpus[cpu].stream.lost;
    return progress;
}

guint64 ts_record_output_skipped_runs(const TsRecordOutput *output)
{
    return output->skipped_runs;
}
