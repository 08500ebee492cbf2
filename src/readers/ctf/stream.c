#include "readers/ctf/stream.h"

#include "base/parallel.h"
#include "readers/ctf/ctf-events.h"
#include "readers/ctf/ctf-skips.h"
#include "readers/ctf/ctf-values.h"
#include "readers/progress.h"
#include "store/store.h"

#include <glib/gi18n.h>

enum {
    BATCHES_PER_REPORT = 256,
    BATCHES_PER_TURN = 2048,
    /* The library does not tell how far it has read, so progress within a stream is an estimate. */
    USUAL_EVENT_BYTES = 28,
    /* How far outside its packet's times an event may lie before that counts as damage. */
    PACKET_TIME_TOLERANCE_NS = 10 * 1000 * 1000,
};

typedef struct {
    TsCtfTree *tree;
    const char *group;
    struct Decoder *decoders;
    guint n_decoders;
    guint64 bytes_per_port;
    GMutex choosing; /* of a decoder */
    GMutex lock;     /* held from taking a port until its stream is in the store, which fixes their order */
    guint next_port;
    gboolean is_described;
    GArray *starts; /* TsLoss: up to the first packet of each of LTTng's kernel streams */
} Trace;

typedef struct {
    Trace *trace;
    TsStoreWriter *writer;
    bt_message_iterator *iterator;
    const bt_stream_class *type;     /* NULL until the stream has begun */
    const bt_event_class *skip_type; /* our recorder's note of a hook that the kernel skipped, or NULL */
    char *name;
    guint buffer;
    TsStreamWriter *out;
    TsCtfEvents *events;
    GArray *losses; /* kept until the stream's CPU is known */
    guint cpu;
    gint64 first_packet_time;
    gint64 packet_time;
    gint64 last_time;
    gboolean has_clock;
    gboolean is_of_lttng_kernel; /* whose packets cover all the time that was traced, with events or not */
    gboolean is_skipping;        /* the rest of a damaged packet */
    gboolean is_damaged;
    gboolean has_failed;
    guint64 n_events;
    guint64 bytes_reported;
} Stream;

/* A graph, with the port that it is reading. Threads take turns at decoders. */
typedef struct Decoder {
    Trace *trace;
    TsCtfGraph *graph;
    const char *port; /* NULL between two */
    guint
        round; /* of that port. The last ports, one for each decoder, are round 0, and earlier ones count up. */
    Stream stream;
    gboolean is_taken;
    gboolean has_work;
} Decoder;

static const char *environment(const bt_trace *trace, const char *key)
{
    const bt_value *value = bt_trace_borrow_environment_entry_value_by_name_const(trace, key);
    return value && bt_value_is_string(value) ? bt_value_string_get(value) : NULL;
}

static gboolean is_user_space(const bt_trace *trace)
{
    return g_strcmp0(environment(trace, "domain"), "ust") == 0;
}

/* LTTng and perf describe just the events that are enabled. Our recorder describes all, and lists those. */
static void note_enabled_events(TsStoreWriter *writer, const bt_trace *trace, const char *tracer)
{
    const char *listed = environment(trace, "enabled_events");
    if (listed)
        ts_store_writer_note_enabled(writer, ts_text_of(listed));
    if (!ts_spellings_contain("lttng-modules|perf", tracer))
        return;
    const bt_trace_class *type = bt_trace_borrow_class_const(trace);
    for (guint64 i = 0; i < bt_trace_class_get_stream_class_count(type); i++) {
        const bt_stream_class *channel = bt_trace_class_borrow_stream_class_by_index_const(type, i);
        for (guint64 k = 0; k < bt_stream_class_get_event_class_count(channel); k++) {
            const char *name =
                bt_event_class_get_name(bt_stream_class_borrow_event_class_by_index_const(channel, k));
            ts_store_writer_note_enabled(writer, ts_text_of(name ? name : ""));
        }
    }
}

static void describe_trace(TsCtfTree *tree, const bt_trace *trace, const bt_clock_class *clock)
{
    static const char *const properties[][2] = {
        {"hostname", TS_PROPERTY_HOST},           {"host", TS_PROPERTY_HOST},
        {"kernel_release", TS_PROPERTY_KERNEL},   {"release", TS_PROPERTY_KERNEL},
        {"machine", TS_PROPERTY_MACHINE},         {"cpu_capacities", TS_PROPERTY_CPU_CAPACITIES},
        {"cpu_top_khz", TS_PROPERTY_CPU_TOP_KHZ}, {"cpu_clusters", TS_PROPERTY_CPU_CLUSTERS},
        {"cpu_nodes", TS_PROPERTY_CPU_NODES},     {"signal_groups", TS_PROPERTY_SIGNAL_GROUPS},
    };
    /* What a kernel trace tells outranks a user-space one. */
    if (is_user_space(trace) && tree->n_kernel_traces > 0)
        return;
    tree->n_kernel_traces += !is_user_space(trace);

    for (guint i = 0; i < G_N_ELEMENTS(properties); i++)
        if (environment(trace, properties[i][0]))
            ts_store_writer_set_property(tree->writer, properties[i][1], environment(trace, properties[i][0]));
    const char *tracer = environment(trace, "tracer_name");
    if (tracer) {
        ts_store_writer_set_property(tree->writer, TS_PROPERTY_TRACER,
                                     g_str_has_prefix(tracer, "lttng") ? "lttng" : tracer);
        note_enabled_events(tree->writer, trace, tracer);
    }
    if (clock && bt_clock_class_get_name(clock))
        ts_store_writer_set_property(tree->writer, TS_PROPERTY_CLOCK, bt_clock_class_get_name(clock));

    const bt_value *n_cpus = bt_trace_borrow_environment_entry_value_by_name_const(trace, "cpu_count");
    if (n_cpus && bt_value_is_signed_integer(n_cpus))
        ts_store_writer_declare_cpus(tree->writer, CLAMP(bt_value_integer_signed_get(n_cpus), 0, G_MAXINT32));
}

/* Each LTTng channel is a class of streams. */
static guint find_buffer(const Trace *trace, const bt_stream_class *type)
{
    GPtrArray *channels = trace->tree->channels;
    g_autofree char *name =
        g_strdup_printf("%s/%" G_GUINT64_FORMAT, trace->group, (guint64)bt_stream_class_get_id(type));
    guint buffer = channels->len;

    if (!g_ptr_array_find_with_equal_func(channels, name, g_str_equal, &buffer))
        g_ptr_array_add(channels, g_steal_pointer(&name));
    return buffer;
}

static void begin_stream(Stream *stream, const bt_stream *source)
{
    const bt_trace *trace = bt_stream_borrow_trace_const(source);

    stream->type = bt_stream_borrow_class_const(source);
    const bt_clock_class *clock = bt_stream_class_borrow_default_clock_class_const(stream->type);
    stream->has_clock = clock != NULL;
    stream->is_of_lttng_kernel = g_strcmp0(environment(trace, "tracer_name"), "lttng-modules") == 0;
    stream->name = g_path_get_basename(bt_stream_get_name(source) ? bt_stream_get_name(source) : "stream");
    stream->buffer = find_buffer(stream->trace, stream->type);
    stream->skip_type = g_strcmp0(environment(trace, "tracer_name"), "timeslice") == 0
                            ? ts_ctf_find_skip_type(stream->type)
                            : NULL;

    /* Names repeat between the traces of a tree, and in the store one name is one stream. */
    g_autofree char *unique =
        stream->buffer ? g_strdup_printf("%u/%s", stream->buffer, stream->name) : g_strdup(stream->name);
    stream->out = ts_store_writer_add_stream(stream->writer, unique, stream->buffer);
    stream->events = ts_ctf_events_new(stream->out, is_user_space(trace) ? TS_CLASS_USER_SPACE : 0);
    if (!stream->trace->is_described)
        describe_trace(stream->trace->tree, trace, clock);
    stream->trace->is_described = TRUE;
    if (!clock) {
        ts_store_writer_set_property(stream->writer, TS_PROPERTY_CLOCK_IS_NOT_NS, "1");
        ts_store_writer_warn(stream->writer,
                             _("Some streams have no clock. Their events are numbered instead, so "
                               "times and durations are not real."));
    }
}

static gint64 time_of(const bt_clock_snapshot *snapshot, gint64 fallback)
{
    int64_t time;
    if (bt_clock_snapshot_get_ns_from_origin(snapshot, &time) == BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
        return time;
    bt_current_thread_clear_error();
    return fallback;
}

static void add_loss(Stream *stream, gint64 begin, gint64 end, gint64 count)
{
    const TsLoss loss = {begin, end, count, TS_NO_CPU, stream->buffer};
    g_array_append_val(stream->losses, loss);
}

static void begin_packet(Stream *stream, const bt_message *message)
{
    const bt_field *context =
        bt_packet_borrow_context_field_const(bt_message_packet_beginning_borrow_packet_const(message));
    const bt_field *cpu =
        context ? bt_field_structure_borrow_member_field_by_name_const(context, "cpu_id") : NULL;
    const TsCtfKind kind = cpu ? ts_ctf_kind_of(bt_field_borrow_class_const(cpu)) : TS_CTF_STRUCTURE;

    if (bt_stream_class_packets_have_beginning_default_clock_snapshot(stream->type))
        stream->packet_time =
            time_of(bt_message_packet_beginning_borrow_default_clock_snapshot_const(message), G_MININT64);
    if (stream->first_packet_time == G_MININT64)
        stream->first_packet_time = stream->packet_time;
    if (stream->is_skipping)
        add_loss(stream, stream->last_time, stream->packet_time, TS_UNKNOWN_COUNT);
    stream->is_skipping = FALSE;
    if (!ts_ctf_is_integer(kind))
        return;
    if (stream->cpu != TS_NO_CPU && ts_ctf_integer(cpu, kind) >= TS_MAX_CPUS)
        stream->is_skipping = stream->is_damaged = TRUE;
    else
        stream->cpu = ts_ctf_check_cpu(stream->writer, ts_ctf_integer(cpu, kind));
}

static inline gboolean is_well_before(gint64 time, gint64 limit)
{
    return time < limit && (guint64)limit - time > PACKET_TIME_TOLERANCE_NS;
}

/* A packet's end is told only after its events, which by then are stored. */
static void end_packet(Stream *stream, const bt_message *message)
{
    if (!bt_stream_class_packets_have_end_default_clock_snapshot(stream->type))
        return;
    const gint64 end = time_of(bt_message_packet_end_borrow_default_clock_snapshot_const(message), G_MAXINT64);
    if (end > stream->packet_time && is_well_before(end, stream->last_time)) {
        add_loss(stream, stream->packet_time, stream->last_time, TS_UNKNOWN_COUNT);
        stream->is_damaged = TRUE;
    }
}

static void read_event(Stream *stream, const bt_message *message)
{
    const gint64 time = stream->has_clock
                            ? time_of(bt_message_event_borrow_default_clock_snapshot_const(message), G_MININT64)
                            : (gint64)stream->n_events;
    stream->n_events++;
    if (G_UNLIKELY(time == G_MININT64 || is_well_before(time, stream->packet_time)))
        stream->is_skipping = stream->is_damaged = TRUE;
    if (G_UNLIKELY(stream->is_skipping))
        return;
    stream->last_time = time;
    const bt_event *event = bt_message_event_borrow_event_const(message);
    if (stream->skip_type && bt_event_borrow_class_const(event) == stream->skip_type)
        ts_ctf_read_skip(event, time, stream->losses);
    ts_ctf_events_append(stream->events, event, time, stream->cpu);
}

static void read_discarded_events(Stream *stream, const bt_message *message)
{
    uint64_t count;
    gint64 begin = stream->last_time;
    gint64 end = G_MAXINT64;

    if (bt_message_discarded_events_get_count(message, &count) != BT_PROPERTY_AVAILABILITY_AVAILABLE ||
        count > G_MAXUINT32)
        count = TS_UNKNOWN_COUNT;
    if (bt_stream_class_discarded_events_have_default_clock_snapshots(stream->type)) {
        begin =
            time_of(bt_message_discarded_events_borrow_beginning_default_clock_snapshot_const(message), begin);
        end = time_of(bt_message_discarded_events_borrow_end_default_clock_snapshot_const(message), end);
    }
    add_loss(stream, begin, end, (gint64)count);
}

static void read_discarded_packets(Stream *stream, const bt_message *message)
{
    gint64 begin = stream->last_time;
    gint64 end = G_MAXINT64;

    if (bt_stream_class_discarded_packets_have_default_clock_snapshots(stream->type)) {
        begin =
            time_of(bt_message_discarded_packets_borrow_beginning_default_clock_snapshot_const(message), begin);
        end = time_of(bt_message_discarded_packets_borrow_end_default_clock_snapshot_const(message), end);
    }
    add_loss(stream, begin, end, TS_UNKNOWN_COUNT);
}

static void read_message(Stream *stream, const bt_message *message)
{
    switch (bt_message_get_type(message)) {
    case BT_MESSAGE_TYPE_EVENT:
        read_event(stream, message);
        break;
    case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        begin_stream(stream, bt_message_stream_beginning_borrow_stream_const(message));
        break;
    case BT_MESSAGE_TYPE_PACKET_BEGINNING:
        begin_packet(stream, message);
        break;
    case BT_MESSAGE_TYPE_PACKET_END:
        end_packet(stream, message);
        break;
    case BT_MESSAGE_TYPE_DISCARDED_EVENTS:
        read_discarded_events(stream, message);
        break;
    case BT_MESSAGE_TYPE_DISCARDED_PACKETS:
        read_discarded_packets(stream, message);
        break;
    default:
        break;
    }
}

/* FALSE once there is no more to read. */
static gboolean read_batch(Stream *stream)
{
    bt_message_array_const messages;
    uint64_t n_messages;
    const bt_message_iterator_next_status status =
        stream->iterator ? bt_message_iterator_next(stream->iterator, &messages, &n_messages)
                         : BT_MESSAGE_ITERATOR_NEXT_STATUS_ERROR;

    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
        stream->has_failed = status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END;
        bt_current_thread_clear_error();
        return FALSE;
    }
    for (guint i = 0; i < n_messages; i++) {
        read_message(stream, messages[i]);
        bt_message_put_ref(messages[i]);
    }
    return TRUE;
}

static void report_progress(Stream *stream, guint64 bytes)
{
    bytes = MIN(bytes, stream->trace->bytes_per_port);
    ts_progress_add(bytes - stream->bytes_reported);
    stream->bytes_reported = bytes;
}

static void warn_of_damage(const Stream *stream, const char *port)
{
    const char *name = stream->name ? stream->name : port;

    if (stream->has_failed && stream->last_time == G_MININT64)
        ts_store_writer_warn(stream->writer,
                             _("The stream “%s” is damaged, and none of its events can be read."), name);
    else if (stream->has_failed)
        ts_store_writer_warn(stream->writer,
                             _("The stream “%s” is damaged after %.6f s. Its later events are left out."), name,
                             (double)stream->last_time / 1e9);
    else if (stream->is_damaged)
        ts_store_writer_warn(stream->writer,
                             _("The stream “%s” has damaged packets. The time they cover counts as unknown."),
                             name);
}

static void note_start(const Stream *stream)
{
    const TsLoss start = {
        .end = stream->first_packet_time,
        .cpu = stream->cpu,
        .buffer = stream->buffer,
        .cause = TS_GAP_LATE_START,
    };
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->trace->lock);
    if (stream->is_of_lttng_kernel && start.end != G_MININT64 && start.cpu != TS_NO_CPU)
        g_array_append_val(stream->trace->starts, start);
}

static void end_stream(Stream *stream, const char *port)
{
    warn_of_damage(stream, port);
    note_start(stream);
    if (stream->out) {
        if (stream->has_failed || stream->is_skipping ||
            g_hash_table_contains(stream->trace->tree->cut_ports, port))
            add_loss(stream, stream->last_time, G_MAXINT64, TS_UNKNOWN_COUNT);
        ts_ctf_events_free(stream->events);
        ts_stream_writer_flush(stream->out);
    }
    TS_FOR_EACH (TsLoss, loss, stream->losses) {
        loss->cpu = stream->cpu;
        ts_store_writer_add_loss(stream->writer, loss);
    }
    report_progress(stream, G_MAXUINT64);
    bt_message_iterator_put_ref(stream->iterator);
    g_array_unref(stream->losses);
    g_free(stream->name);
}

/* FALSE if every port has been taken. */
static gboolean take_port(Decoder *decoder, gboolean *has_more)
{
    Trace *trace = decoder->trace;
    const GPtrArray *ports = ts_ctf_graph_ports(decoder->graph);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trace->lock);
    if (trace->next_port >= ports->len)
        return FALSE;

    decoder->port = ports->pdata[trace->next_port++];
    decoder->round = (ports->len - trace->next_port) / trace->n_decoders;
    decoder->stream = (Stream){
        .trace = trace,
        .writer = trace->tree->writer,
        .iterator = ts_ctf_graph_open_port(decoder->graph, decoder->port),
        .losses = TS_ARRAY_OF(TsLoss),
        .cpu = TS_NO_CPU,
        .first_packet_time = G_MININT64,
        .packet_time = G_MININT64,
        .last_time = G_MININT64,
    };
    *has_more = read_batch(&decoder->stream);
    return TRUE;
}

static void take_turn(TsCtfGraph *graph, gpointer data)
{
    Decoder *decoder = data;
    gboolean has_more = TRUE;
    decoder->has_work = decoder->port || take_port(decoder, &has_more);
    if (!decoder->has_work)
        return;

    /* Neighbouring decoders share cache lines. */
    Stream stream = decoder->stream;
    for (guint i = 0; has_more && i < BATCHES_PER_TURN; i++) {
        has_more = read_batch(&stream) && !ts_store_writer_has_failed(stream.writer);
        if (i % BATCHES_PER_REPORT == 0)
            report_progress(&stream, stream.n_events * USUAL_EVENT_BYTES);
    }
    if (!has_more)
        end_stream(&stream, g_steal_pointer(&decoder->port));
    decoder->stream = stream;
}

/* A CPU's stream spans the whole trace, so streams that keep abreast in time end together. */
static gboolean is_further_behind(const Decoder *a, const Decoder *b)
{
    if (!a->port || !b->port)
        return !a->port;
    return a->round != b->round ? a->round > b->round : a->stream.last_time < b->stream.last_time;
}

/* Gives up `last`, which may be NULL. Returns NULL if other threads have all the work that is left. */
static Decoder *change_decoder(Trace *trace, Decoder *last)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&trace->choosing);
    Decoder *chosen = NULL;

    if (last)
        last->is_taken = FALSE;
    for (Decoder *decoder = trace->decoders; decoder < trace->decoders + trace->n_decoders; decoder++)
        if (!decoder->is_taken && decoder->has_work && (!chosen || is_further_behind(decoder, chosen)))
            chosen = decoder;
    if (chosen)
        chosen->is_taken = TRUE;
    return chosen;
}

static void take_turns(guint job, gpointer trace)
{
    for (Decoder *decoder = change_decoder(trace, NULL); decoder; decoder = change_decoder(trace, decoder)) {
        /* A graph that cannot run has no work. */
        decoder->has_work = FALSE;
        ts_ctf_graph_run(decoder->graph, take_turn, decoder);
    }
}

/* A snapshot keeps each CPU's last packets. The gaps begin with this trace, since another may come before it.
 */
static void add_late_starts(const Trace *trace)
{
    gint64 earliest = G_MAXINT64;
    for (guint i = 0; i < trace->starts->len; i++)
        earliest = MIN(earliest, g_array_index(trace->starts, TsLoss, i).end);
    TS_FOR_EACH (TsLoss, start, trace->starts) {
        start->begin = earliest;
        ts_store_writer_add_loss(trace->tree->writer, start);
    }
}

void ts_ctf_read_streams(TsCtfTree *tree, const char *group, GPtrArray *graphs, guint64 n_bytes)
{
    const guint n_ports = ts_ctf_graph_ports(graphs->pdata[0])->len;
    g_autofree Decoder *decoders = g_new(Decoder, graphs->len);
    Trace trace = {.tree = tree,
                   .group = group,
                   .decoders = decoders,
                   .n_decoders = graphs->len,
                   .bytes_per_port = n_bytes / MAX(n_ports, 1),
                   .starts = TS_ARRAY_OF(TsLoss)};

    for (guint i = 0; i < graphs->len; i++)
        decoders[i] = (Decoder){.trace = &trace, .graph = graphs->pdata[i], .has_work = TRUE};
    g_mutex_init(&trace.choosing);
    g_mutex_init(&trace.lock);
    ts_parallel_for(graphs->len, take_turns, &trace);
    g_mutex_clear(&trace.lock);
    g_mutex_clear(&trace.choosing);
    add_late_starts(&trace);
    g_array_unref(trace.starts);
}
