/* The reader of Perfetto's protobuf traces: hands each packet's contents to the part that knows them. */
#include "readers/perfetto/perfetto-reader.h"

#include "readers/perfetto/enabled.h"
#include "readers/perfetto/ftrace.h"
#include "readers/perfetto/packet-walk.h"
#include "readers/perfetto/tracks.h"

#include <glib/gi18n.h>

enum {
    PACKETS_TO_RECOGNISE = 3
};

typedef struct {
    TsStoreWriter *store;
    GHashTable *sequences;
    TsEnabledEvents enabled;
    TsClocks clocks;
    TsFtrace *ftrace;
    TsTracks *tracks;
    TsDraftWriter *drafts;
    TsStreamWriter *track_events; /* made at need */
    TsRecentShapes recent;
    gsize reported;
    unsigned long long n_damaged;
    unsigned long long first_damage;
    unsigned long long n_unusable_events;
    gboolean has_dropped_events;
    gboolean has_other_machines;
} Reading;

/* A kernel thread's name may have a slash too, but not at its start. */
static TsText program_name(const Pf__Process *process)
{
    const TsText path = process->n_cmdline ? ts_text_of_bytes(process->cmdline[0]) : ts_text_of("");
    return ts_starts_with(path, "/") || ts_starts_with(path, ".") ? ts_text_after_last(path, '/') : path;
}

static void note_task(TsStoreWriter *store, gint64 tid, gint32 tgid, TsText name)
{
    ts_store_writer_note_task(store, tid, tgid > 0 ? tgid : TS_NO_PID, name);
}

static void read_tasks(TsStoreWriter *store, const Pf__Packet *packet)
{
    const Pf__ProcessTree *tree = packet->process_tree;
    for (gsize i = 0; tree && i < tree->n_processes; i++)
        note_task(store, tree->processes[i]->pid, tree->processes[i]->pid, program_name(tree->processes[i]));
    for (gsize i = 0; tree && i < tree->n_threads; i++)
        note_task(store, tree->threads[i]->tid, tree->threads[i]->tgid,
                  ts_text_of_bytes(tree->threads[i]->name));

    const Pf__TrackDescriptor *track = packet->track_descriptor;
    if (track && track->process)
        note_task(store, track->process->pid, track->process->pid, ts_text_of_bytes(track->process->name));
    if (track && track->thread)
        note_task(store, track->thread->tid, track->thread->pid, ts_text_of_bytes(track->thread->name));
}

static void set_property(const Reading *self, const char *key, ProtobufCBinaryData bytes)
{
    g_autofree char *value = ts_text_dup(ts_text_of_bytes(bytes));
    if (*value)
        ts_store_writer_set_property(self->store, key, value);
}

static guint find_top_khz(const Pf__Cpu *cpu)
{
    guint top = 0;
    for (gsize i = 0; i < cpu->n_frequencies; i++)
        top = MAX(top, cpu->frequencies[i]);
    return top;
}

static void read_cpu_info(const Reading *self, const Pf__CpuInfo *info)
{
    g_autoptr(GString) capacities = g_string_new(NULL);
    g_autoptr(GString) tops = g_string_new(NULL);
    gboolean has_all_capacities = info->n_cpus > 0;
    gboolean has_any_top = FALSE;
    ts_store_writer_declare_cpus(self->store, info->n_cpus);
    for (gsize i = 0; i < info->n_cpus; i++) {
        const guint top = find_top_khz(info->cpus[i]);
        g_string_append_printf(capacities, "%s%u", i ? "," : "", info->cpus[i]->capacity);
        g_string_append_printf(tops, "%s%u", i ? "," : "", top);
        has_all_capacities &= info->cpus[i]->capacity > 0;
        has_any_top |= top > 0;
    }
    if (has_all_capacities)
        ts_store_writer_set_property(self->store, TS_PROPERTY_CPU_CAPACITIES, capacities->str);
    if (has_any_top)
        ts_store_writer_set_property(self->store, TS_PROPERTY_CPU_TOP_KHZ, tops->str);
}

static void read_system_info(const Reading *self, const Pf__SystemInfo *info)
{
    ts_store_writer_declare_cpus(self->store, info->num_cpus);
    if (info->utsname) {
        set_property(self, TS_PROPERTY_KERNEL, info->utsname->release);
        set_property(self, TS_PROPERTY_MACHINE, info->utsname->machine);
    }
}

static TsSequence *get_sequence(Reading *self, guint id)
{
    TsSequence *sequence = g_hash_table_lookup(self->sequences, GUINT_TO_POINTER(id));
    if (!sequence) {
        sequence = g_new0(TsSequence, 1);
        g_hash_table_insert(self->sequences, GUINT_TO_POINTER(id), sequence);
    }
    return sequence;
}

/* FALSE if the event is of a kind that is not read. */
static gboolean add_track_event(Reading *self, const Pf__TrackEvent *event, gint64 time,
                                const TsSequence *sequence)
{
    const TsDraft *draft = ts_tracks_draft_event(self->tracks, event, time, sequence);
    if (!draft)
        return FALSE;
    if (!self->track_events)
        self->track_events = ts_store_writer_add_stream(self->store, "track events", 0);
    if (!ts_draft_writer_append_known(self->drafts, &self->recent, self->track_events, draft)) {
        /* The classes of earlier bundles come first. */
        ts_ftrace_write_bundles(self->ftrace);
        ts_draft_writer_append(self->drafts, self->track_events, draft);
    }
    return TRUE;
}

/* FALSE if the packet is damaged. */
static gboolean read_contents(Reading *self, const Pf__Packet *packet, const TsBundle *bundle)
{
    TsSequence *sequence = get_sequence(self, packet->sequence_id);
    guint64 time = 0;

    ts_sequence_update(sequence, packet);
    if (packet->clock_snapshot)
        ts_clocks_add_snapshot(&self->clocks, sequence, packet->clock_snapshot);
    /* A snapshot's own time is no step on the clock that it starts. */
    const gboolean has_time = (!packet->clock_snapshot || packet->track_event) &&
                              ts_clocks_time_packet(&self->clocks, sequence, packet, &time);

    read_tasks(self->store, packet);
    if (packet->system_info)
        read_system_info(self, packet->system_info);
    ts_enabled_events_read(&self->enabled, packet);
    if (packet->cpu_info)
        read_cpu_info(self, packet->cpu_info);
    if (packet->ftrace_stats)
        ts_ftrace_add_stats(self->ftrace, packet->ftrace_stats);
    if (packet->track_descriptor)
        ts_tracks_describe(self->tracks, packet->track_descriptor);
    if (packet->track_event) {
        self->has_dropped_events |= sequence->n_drops > 0;
        self->n_unusable_events += !has_time || time > G_MAXINT64 ||
                                   ts_sequence_lacks_state(sequence, packet) ||
                                   !add_track_event(self, packet->track_event, time, sequence);
    }
    return !packet->has_ftrace_events || ts_ftrace_add_bundle(self->ftrace, bundle, sequence);
}

static gboolean read_packet(const TsPacket *packet, gpointer data)
{
    Reading *self = data;
    ts_progress_add(packet->offset - self->reported);
    self->reported = packet->offset;
    if (packet->message && packet->message->machine_id) {
        self->has_other_machines = TRUE;
    } else if (!packet->message || !read_contents(self, packet->message, &packet->bundle)) {
        if (self->n_damaged++ == 0)
            self->first_damage = packet->offset;
        ts_ftrace_add_gap(self->ftrace);
    }
    return !ts_store_writer_has_failed(self->store);
}

static void write_bundles(gpointer data)
{
    ts_ftrace_write_bundles(((Reading *)data)->ftrace);
}

static void warn(const Reading *self, TsPacketsEnd end, unsigned long long end_offset)
{
    TsStoreWriter *store = self->store;
    if (end == TS_PACKETS_CUT_SHORT)
        ts_store_writer_warn(store, _("The file is cut short in the packet that starts at byte %llu."),
                             end_offset);
    if (end == TS_PACKETS_BROKEN)
        ts_store_writer_warn(store, _("The file is damaged at byte %llu, and the rest is left out."),
                             end_offset);
    if (self->n_damaged)
        ts_store_writer_warn(store,
                             ngettext("%llu damaged packet is left out, at byte %llu.",
                                      "%llu damaged packets are left out; the first is at byte %llu.",
                                      self->n_damaged),
                             self->n_damaged, self->first_damage);
    if (self->n_unusable_events)
        ts_store_writer_warn(store,
                             ngettext("%llu track event is left out, for want of its clock, names or type.",
                                      "%llu track events are left out, for want of their clock, names or type.",
                                      self->n_unusable_events),
                             self->n_unusable_events);
    if (self->has_dropped_events)
        ts_store_writer_warn(store, _("Some track events were dropped while recording."));
    if (self->has_other_machines)
        ts_store_writer_warn(store, _("The file holds several machines. Only the host is shown."));
}

gboolean ts_read_perfetto(TsText file, gsize batch_size, TsStoreWriter *writer, GError **error)
{
    g_autoptr(GHashTable) sequences = g_hash_table_new_full(NULL, NULL, NULL, ts_sequence_free);
    g_autoptr(TsDraftWriter) drafts = ts_draft_writer_new(writer);
    g_autoptr(GHashTable) enabled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading self = {.store = writer, .sequences = sequences, .enabled.names = enabled, .drafts = drafts};
    g_autoptr(TsFtrace) ftrace = ts_ftrace_new(writer, drafts, &self.clocks);
    g_autoptr(TsTracks) tracks = ts_tracks_new(file, batch_size);
    const TsPacketWalk walk = {
        .batch_size = batch_size, .take = read_packet, .let_go = write_bundles, .data = &self};
    gsize end_offset;

    self.ftrace = ftrace;
    self.tracks = tracks;
    ts_progress_begin(file.length);
    const TsPacketsEnd end = ts_walk_packets(file, &walk, &end_offset);
    ts_clocks_clear(&self.clocks);
    if (end == TS_PACKETS_TOO_LARGE)
        return ts_fail(error, TS_ERROR_INPUT, _("its packet at byte %llu is larger than %d MiB"),
                       (unsigned long long)end_offset, TS_MAX_PACKET_SIZE >> 20);
    if (end != TS_PACKETS_ENDED)
        ts_ftrace_add_gap(ftrace);
    ts_ftrace_finish(ftrace);
    ts_enabled_events_note(&self.enabled, writer);
    warn(&self, end, end_offset);
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT, "perfetto");
    ts_store_writer_set_property(writer, TS_PROPERTY_FORMAT_DETAIL, "Perfetto");
    ts_store_writer_set_property(writer, TS_PROPERTY_TRACER, "perfetto");
    ts_store_writer_set_property(writer, TS_PROPERTY_CLOCK, "boot");
    return TRUE;
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_perfetto(ts_source_text(source), TS_PERFETTO_BATCH_SIZE, writer, error);
}

/* `n_sound` becomes 0 at the first damage. */
static gboolean count_sound(const TsPacket *packet, gpointer data)
{
    guint *n_sound = data;
    *n_sound = packet->message ? *n_sound + 1 : 0;
    return packet->message && *n_sound < PACKETS_TO_RECOGNISE;
}

/* There is no magic number, and a packet's tag is also a newline. */
static gboolean recognises(const TsSource *source)
{
    guint n_sound = 0;
    const TsPacketWalk walk = {.batch_size = TS_NO_BATCHES, .take = count_sound, .data = &n_sound};
    gsize end_offset;
    return ts_walk_packets(ts_source_text(source), &walk, &end_offset) != TS_PACKETS_BROKEN && n_sound > 0;
}

static const TsReader perfetto_reader = {
    .order = TS_READER_PERFETTO, .recognises = recognises, .read = read_source};
TS_REGISTER(ts_reader_register, perfetto_reader)
