#include "readers/text/part.h"

#include "readers/progress.h"
#include "readers/text/body.h"
#include "readers/text/remarks.h"
#include "readers/text/unsafe-string.h"

enum {
    PROGRESS_STEP = 1 << 20,
    MIN_TIME_DIGITS = 6,
};

#define MAX_PERF_LOSS G_MAXUINT32

typedef struct {
    gboolean has_events;
    gint64 first_time;
    gint64 last_time;
    guint open_losses; /* one more than the index of the first that waits for this CPU's next event, or 0 */
} Cpu;

/* An end that lies in another part is G_MININT64 or G_MAXINT64 until the parts are joined. */
typedef struct {
    TsLoss loss;
    gboolean is_overwritten_start;
} Loss;

typedef struct {
    TsText comm;
    gint32 tgid;
} Task;

static inline Cpu *get_cpu(TsTextPart *part, guint number)
{
    if (number >= part->cpus->len)
        g_array_set_size(part->cpus, number + 1);
    return &g_array_index(part->cpus, Cpu, number);
}

static void open_loss(TsTextPart *part, guint number, gint64 count, gboolean is_overwritten_start)
{
    Cpu *cpu = get_cpu(part, number);
    const Loss loss = {{cpu->has_events ? cpu->last_time : G_MININT64, G_MAXINT64, count, number},
                       is_overwritten_start};
    g_array_append_val(part->losses, loss);
    if (!cpu->open_losses)
        cpu->open_losses = part->losses->len;
}

static void note_time(TsTextPart *part, const TsLineHead *head)
{
    part->resolution = MAX(part->resolution, head->resolution);
    part->has_bare_times |= !head->resolution;
    if (head->cpu == TS_NO_CPU)
        return;
    Cpu *cpu = get_cpu(part, head->cpu);
    for (guint i = cpu->open_losses; i && i <= part->losses->len; i++) {
        TsLoss *loss = &g_array_index(part->losses, Loss, i - 1).loss;
        if (loss->cpu == head->cpu)
            loss->end = head->time;
    }
    *cpu = (Cpu){TRUE, cpu->has_events ? cpu->first_time : head->time, head->time};
}

/* "<...>", "<7952>" and perf's ":7952" stand for a name that is not known. */
static gboolean is_placeholder(TsText comm)
{
    if (ts_text_equals(comm, "<...>"))
        return TRUE;
    if (!ts_skip(&comm, ":") && !(ts_skip(&comm, "<") && ts_skip_last(&comm, ">")))
        return FALSE;
    return ts_take_while(&comm, ts_is_digit).length && !comm.length;
}

static void note_task(TsTextPart *part, const TsLineHead *head)
{
    if (head->header.pid <= 0)
        return;
    Task *task = g_hash_table_lookup(part->tasks, GINT_TO_POINTER(head->header.pid));
    if (!task) {
        task = g_new(Task, 1);
        *task = (Task){ts_text_of(""), TS_NO_PID};
        g_hash_table_insert(part->tasks, GINT_TO_POINTER(head->header.pid), task);
    }
    if (!is_placeholder(head->comm))
        task->comm = head->comm;
    if (head->tgid != TS_NO_PID)
        task->tgid = head->tgid;
}

static void add_totals(TsBufferTotals *sum, TsBufferTotals more)
{
    sum->n_headers += more.n_headers;
    sum->n_kept += more.n_kept;
    sum->n_overwritten += more.n_overwritten;
    sum->most_overwritten = MAX(sum->most_overwritten, more.most_overwritten);
}

static gboolean read_remark(TsTextPart *part, TsText line)
{
    const TsRemark remark = ts_parse_remark(line);
    TsStoreWriter *writer = part->stream->store;
    if (remark.n_cpus)
        ts_store_writer_declare_cpus(writer, remark.n_cpus);
    if (remark.enabled_event.length > 0)
        ts_store_writer_note_enabled(writer, remark.enabled_event);
    if (remark.property) {
        g_autofree char *value = ts_text_dup(remark.value);
        ts_store_writer_set_property(writer, remark.property, value);
    }
    if (remark.kind == TS_REMARK_LOSS || remark.kind == TS_REMARK_CPU_STARTS)
        open_loss(part, remark.cpu, remark.count, remark.kind == TS_REMARK_CPU_STARTS);
    else if (remark.kind == TS_REMARK_TOTALS)
        add_totals(&part->totals, (TsBufferTotals){1, remark.n_kept, remark.count, remark.count});
    return remark.kind != TS_REMARK_NONE;
}

/* perf's notes of tasks, mappings and losses are no events. */
static gboolean read_perf_record(TsTextPart *part, const TsLineHead *head)
{
    TsText body = head->body;
    guint64 count;
    if (!ts_skip(&body, "PERF_RECORD_"))
        return FALSE;
    if (!ts_skip(&body, "LOST lost "))
        return !ts_starts_with(body, "LOST");
    if (!ts_take_decimal(&body, MAX_PERF_LOSS, &count))
        return FALSE;
    if (head->cpu != TS_NO_CPU)
        open_loss(part, head->cpu, count, FALSE);
    else
        ts_store_writer_add_loss(part->stream->store, &(TsLoss){head->time, head->time, count, TS_NO_CPU});
    return TRUE;
}

/* Tells a damaged first event from a prompt. */
static gboolean has_timestamp(TsText line)
{
    guint n_digits = 0;
    for (gsize i = 0; i < line.length; n_digits = ts_is_digit(line.bytes[i++]) ? n_digits + 1 : 0)
        if (line.bytes[i] == ':' && n_digits >= MIN_TIME_DIGITS)
            return TRUE;
    return FALSE;
}

/* Only some endings show that nothing is missing after them: no priority or CPU column has a fourth digit. */
static gboolean is_visibly_whole(TsText line)
{
    if (ts_ends_with(line, "]") || ts_ends_with(line, "*/"))
        return TRUE;
    return ts_take_last_while(&line, ts_is_digit).length == 3 &&
           (ts_ends_with(line, "next_prio=") || ts_ends_with(line, "target_cpu=") ||
            ts_ends_with(line, "CPU:"));
}

/* perf's column "srcline" takes a line of its own: "  core.c:6554". */
static gboolean is_source_line(const TsTextPart *part, TsText line)
{
    return part->dialect->has_address_column && ts_skip(&line, "  ") && !ts_find(line, " ");
}

static gboolean read_line(TsTextPart *part, TsBodyReader *reader, TsText line, TsLineEnd end, TsText *below)
{
    TsLineHead head;
    if (!ts_parse_line_head_near(line, part->dialect->early_time, &head))
        return read_remark(part, line) || is_source_line(part, line) ||
               (part->is_preamble && !has_timestamp(line));
    if (head.style == TS_STYLE_PERF && read_perf_record(part, &head))
        return TRUE;
    if (!ts_body_reader_read(reader, &head, end, below, &part->n_lines))
        return FALSE;
    part->n_events++;
    part->has_switch_without_cpu |= head.cpu == TS_NO_CPU && ts_find(head.body, "sched:sched_switch:");
    note_time(part, &head);
    note_task(part, &head);
    return TRUE;
}

static void note_strange_line(TsTextPart *part, TsText line)
{
    guint64 cpu;
    if (part->n_strange++ == 0)
        part->first_strange = part->n_lines;
    part->has_long_line |= line.length > TS_MAX_LINE_LENGTH;
    part->has_high_cpu |= ts_skip_past(&line, " [") && ts_take_decimal(&line, G_MAXUINT64, &cpu) &&
                          cpu >= TS_MAX_CPUS && ts_skip(&line, "]") && has_timestamp(line);
}

void ts_text_part_read(TsTextPart *part)
{
    g_autoptr(TsBodyReader) reader = ts_body_reader_new(part->stream, part->dialect);
    TsText rest = part->text;
    gsize unreported = rest.length;
    const gboolean has_unsafe_strings = ts_find(rest, TS_UNSAFE_MARK) != NULL;

    part->cpus = g_array_new(FALSE, TRUE, sizeof(Cpu));
    part->losses = TS_ARRAY_OF(Loss);
    part->tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    while (rest.length && !ts_store_writer_has_failed(part->stream->store)) {
        const TsText line =
            has_unsafe_strings ? ts_take_unbroken_line(&rest, &part->n_lines) : ts_take_line(&rest);
        const TsLineEnd end =
            !rest.length && ts_last_char(part->text) != '\n' ? TS_LINE_UNENDED : TS_LINE_ENDED;
        part->n_lines++;
        const gboolean is_understood = read_line(part, reader, line, end, &rest);
        if (end == TS_LINE_UNENDED) {
            part->is_cut_short = !is_understood || !is_visibly_whole(line);
            part->lost_last_line = !is_understood;
        } else if (!is_understood) {
            note_strange_line(part, line);
        }
        if (unreported - rest.length >= PROGRESS_STEP || !rest.length) {
            ts_progress_add(unreported - rest.length);
            unreported = rest.length;
        }
    }
    ts_stream_writer_flush(part->stream);
}

/* A time for each CPU that the parts name. */
static gint64 *new_times(const TsTextPart *parts, guint n_parts, gint64 initial)
{
    guint n_cpus = 1;
    for (guint i = 0; i < n_parts; i++)
        n_cpus = MAX(n_cpus, parts[i].cpus->len);
    gint64 *times = g_new(gint64, n_cpus);
    for (guint i = 0; i < n_cpus; i++)
        times[i] = initial;
    return times;
}

static void find_loss_ends(TsTextPart *parts, guint n_parts)
{
    g_autofree gint64 *next_times = new_times(parts, n_parts, G_MAXINT64);
    for (TsTextPart *part = parts + n_parts; part-- > parts;) {
        for (guint i = 0; i < part->losses->len; i++) {
            TsLoss *loss = &g_array_index(part->losses, Loss, i).loss;
            if (loss->end == G_MAXINT64)
                loss->end = next_times[loss->cpu];
        }
        for (guint cpu = 0; cpu < part->cpus->len; cpu++)
            if (get_cpu(part, cpu)->has_events)
                next_times[cpu] = get_cpu(part, cpu)->first_time;
    }
}

/* The file of one CPU does not say where its buffer starts, as the file of all CPUs does. */
static void open_overwritten_starts(TsTextPart *parts, guint n_parts)
{
    g_autofree gboolean *is_settled = g_new0(gboolean, TS_MAX_CPUS);
    for (TsTextPart *part = parts; part < parts + n_parts; part++)
        TS_FOR_EACH (const Loss, entry, part->losses)
            is_settled[entry->loss.cpu] |= entry->is_overwritten_start;
    for (TsTextPart *part = parts; part < parts + n_parts; part++)
        for (guint cpu = 0; cpu < part->cpus->len; cpu++) {
            if (is_settled[cpu] || !get_cpu(part, cpu)->has_events)
                continue;
            const Loss start = {{.begin = G_MININT64, .end = get_cpu(part, cpu)->first_time, .cpu = cpu}, TRUE};
            g_array_append_val(part->losses, start);
            is_settled[cpu] = TRUE;
        }
}

static void add_losses(TsTextPart *parts, guint n_parts, TsStoreWriter *writer)
{
    g_autofree gint64 *last_times = new_times(parts, n_parts, G_MININT64);
    TsBufferTotals totals = {0};
    guint64 n_events = 0;

    for (TsTextPart *part = parts; part < parts + n_parts; part++) {
        add_totals(&totals, part->totals);
        n_events += part->n_events;
    }
    /* The file of each CPU repeats the totals of the whole buffer, and holds only its share of the events. */
    const gboolean is_one_buffer = totals.n_headers > 1 && n_events < totals.n_kept;
    const gint64 n_overwritten = is_one_buffer ? totals.most_overwritten : totals.n_overwritten;
    if (is_one_buffer && n_overwritten)
        open_overwritten_starts(parts, n_parts);

    find_loss_ends(parts, n_parts);
    for (TsTextPart *part = parts; part < parts + n_parts; part++) {
        TS_FOR_EACH (Loss, entry, part->losses) {
            if (entry->loss.begin == G_MININT64)
                entry->loss.begin = last_times[entry->loss.cpu];
            /* The header has counted these. */
            if (entry->is_overwritten_start && n_overwritten)
                entry->loss.count = 0;
            ts_store_writer_add_loss(writer, &entry->loss);
        }
        for (guint cpu = 0; cpu < part->cpus->len; cpu++)
            if (get_cpu(part, cpu)->has_events)
                last_times[cpu] = get_cpu(part, cpu)->last_time;
    }
    if (n_overwritten)
        ts_store_writer_add_loss(writer, &(TsLoss){G_MININT64, G_MININT64, n_overwritten, TS_NO_CPU});
}

static void add_task(gpointer tid, gpointer data, gpointer writer)
{
    const Task *task = data;
    ts_store_writer_note_task(writer, GPOINTER_TO_INT(tid), task->tgid, task->comm);
}

void ts_text_part_give_tasks(TsTextPart *part)
{
    g_hash_table_foreach(part->tasks, add_task, part->stream->store);
    g_clear_pointer(&part->tasks, g_hash_table_unref);
}

void ts_text_parts_finish(TsTextPart *parts, guint n_parts, TsStoreWriter *writer)
{
    add_losses(parts, n_parts, writer);
    for (TsTextPart *part = parts; part < parts + n_parts; part++) {
        g_array_unref(part->cpus);
        g_array_unref(part->losses);
    }
}
