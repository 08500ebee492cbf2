/* trace-cmd's trace.dat, versions 6 and 7. */
#include "readers/reader.h"

#include "base/parallel.h"
#include "printing/ftrace-formats.h"
#include "readers/dat/pages.h"

#include <glib/gi18n.h>

#define NANOSECOND_CLOCKS "local|global|perf|mono|mono_raw|boot|tai|tsc2nsec"

typedef struct {
    const TsDatFile *file;
    TsDatClasses *classes;
    TsStreamWriter **outputs; /* for each stream; NULL for an empty one */
} Reading;

static gboolean recognises(const TsSource *source)
{
    return ts_source_has_magic(source, 0, TS_DAT_MAGIC);
}

/* Lines of "pid name". */
static void note_tasks(const TsDatFile *file)
{
    guint64 tid;
    for (TsText rest = file->cmdlines; rest.length;) {
        TsText line = ts_take_raw_line(&rest);
        if (ts_take_decimal(&line, G_MAXINT32, &tid) && ts_skip(&line, " ") && !ts_text_equals(line, "<...>"))
            ts_store_writer_note_task(file->writer, tid, TS_NO_PID, line);
    }
}

/* "Linux host release machine". */
static void describe_machine(const TsDatFile *file)
{
    static const char *const keys[] = {TS_PROPERTY_HOST, TS_PROPERTY_KERNEL, TS_PROPERTY_MACHINE};
    g_autofree char *uname = g_strndup(file->uname.bytes, file->uname.length);
    g_auto(GStrv) words = g_strsplit(g_strstrip(uname), " ", G_N_ELEMENTS(keys) + 1);

    if (g_strv_length(words) > G_N_ELEMENTS(keys))
        for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
            ts_store_writer_set_property(file->writer, keys[i], words[i + 1]);
}

/* Only buffers with events count: the top one is listed even when unused. */
static void describe_clock(const TsDatFile *file)
{
    g_autofree char *first = NULL;

    TS_FOR_EACH (const TsDatStream, stream, file->streams) {
        const TsText clock = g_array_index(file->buffers, TsDatBuffer, stream->buffer).clock;
        if (stream->size == 0 || clock.length == 0 || (first && ts_text_equals(clock, first)))
            continue;

        g_autofree char *name = g_strndup(clock.bytes, clock.length);
        if (!file->clock.multiplier && !ts_spellings_contain(NANOSECOND_CLOCKS, name)) {
            ts_store_writer_set_property(file->writer, TS_PROPERTY_CLOCK_IS_NOT_NS, "1");
            ts_store_writer_warn(file->writer,
                                 _("The trace clock “%s” does not count nanoseconds. Its ticks are shown as if "
                                   "they were, so times and durations are not real."),
                                 name);
        }
        if (first)
            ts_store_writer_warn(
                file->writer,
                _("Buffers use different clocks, “%s” and “%s”, so their events may not line up."), first,
                name);
        else
            first = g_steal_pointer(&name);
    }
    if (first)
        ts_store_writer_set_property(file->writer, TS_PROPERTY_CLOCK, first);
}

static void describe_trace(const TsDatFile *file, guint long_size)
{
    TsStoreWriter *writer = file->writer;
    g_autofree char *detail =
        file->compression == TS_DAT_PLAIN
            ? g_strdup_printf(_("trace.dat version %u"), file->version)
            : g_strdup_printf(_("trace.dat version %u, %s"), file->version, file->compression_name);

    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT, "dat");
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT_DETAIL, detail);
    ts_store_writer_set_property(writer, TS_PROPERTY_TRACER, "ftrace");
    ts_store_writer_set_property(writer, TS_PROPERTY_LONG_SIZE, long_size == sizeof(guint64) ? "8" : "4");
    ts_store_writer_set_blob(writer, TS_BLOB_KALLSYMS, file->kallsyms.bytes, file->kallsyms.length);
    ts_store_writer_set_blob(writer, TS_BLOB_PRINTK_FORMATS, file->printk_formats.bytes,
                             file->printk_formats.length);
    ts_store_writer_declare_cpus(writer, file->n_cpus);
    describe_machine(file);
    describe_clock(file);
    note_tasks(file);
    if (file->dropped_events)
        ts_store_writer_warn(writer,
                             _("The kernel dropped events while a buffer was full (%llu in all). The file does "
                               "not say when, so some times may be wrong."),
                             (unsigned long long)file->dropped_events);
}

static void read_stream(guint job, gpointer data)
{
    const Reading *reading = data;
    if (reading->outputs[job])
        ts_dat_read_stream(reading->file, reading->classes,
                           &g_array_index(reading->file->streams, TsDatStream, job), reading->outputs[job]);
}

static gboolean read_streams(const TsDatFile *file, TsDatClasses *classes, GError **error)
{
    g_autofree TsStreamWriter **outputs = g_new0(TsStreamWriter *, file->streams->len);
    const guint64 file_size = file->whole.rest.length;
    guint64 total = 0;

    for (guint i = 0; i < file->streams->len; i++) {
        const TsDatStream *stream = &g_array_index(file->streams, TsDatStream, i);
        const char *buffer = g_array_index(file->buffers, TsDatBuffer, stream->buffer).name;
        if (stream->size == 0)
            continue;
        g_autofree char *name = g_strdup_printf("%.255s%scpu%u", buffer, *buffer ? "/" : "", stream->cpu);
        outputs[i] = ts_store_writer_add_stream(file->writer, name, stream->buffer);
        total += MIN(stream->size, file_size - MIN(stream->offset, file_size));
    }
    if (total > file_size)
        return ts_fail(error, TS_ERROR_INPUT, _("its table of CPUs is damaged: their data overlap"));

    Reading reading = {file, classes, outputs};
    ts_progress_begin(total);
    ts_parallel_for(file->streams->len, read_stream, &reading);
    return TRUE;
}

/* For a latency tracer, trace-cmd keeps the kernel's text. */
static gboolean read_latency_text(const TsDatFile *file, const TsSource *source, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/latency-%u.txt", source->scratch, source->depth);
    g_mkdir_with_parents(source->scratch, 0700);
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents(path, file->latency_text->str, file->latency_text->len, &cause))
        return ts_fail(error, TS_ERROR_OUTPUT, _("cannot write its temporary copy: %s"), cause->message);
    return ts_read_path(path, source->scratch, source->depth + 1, file->writer, error);
}

static gboolean read_dat(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    g_autoptr(TsDatFile) file = ts_dat_file_new(ts_source_text(source), writer, error);
    if (!file)
        return FALSE;
    if (file->latency_text)
        return read_latency_text(file, source, error);

    g_autoptr(TsDatClasses) classes = ts_dat_classes_new(file, error);
    if (!classes)
        return FALSE;
    describe_trace(file, classes->long_size);
    file->is_lent = file->compression == TS_DAT_PLAIN &&
                    ts_store_writer_borrow(writer, source->path, source->stamp, source->bytes);
    return read_streams(file, classes, error);
}

static const TsReader dat_reader = {.order = TS_READER_DAT, .recognises = recognises, .read = read_dat};
TS_REGISTER(ts_reader_register, dat_reader)
