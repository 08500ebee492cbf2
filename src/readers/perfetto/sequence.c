#include "readers/perfetto/sequence.h"

#include "readers/draft.h"

enum {
    STATE_IS_CLEARED = 1 << 0,
    NEEDS_STATE = 1 << 1,
};

typedef struct Entry {
    guint64 iid;
    guint64 packet;         /* the count of the sequence's packets when it came */
    struct Entry *replaced; /* an earlier text of this id, or NULL */
    gsize length;
    char text[];
} Entry;

static void free_entries(gpointer data)
{
    for (Entry *entry = data, *replaced; entry; entry = replaced) {
        replaced = entry->replaced;
        g_free(entry);
    }
}

static void clear(TsSequence *sequence)
{
    for (guint kind = 0; kind < TS_N_INTERNED_KINDS; kind++)
        g_clear_pointer(&sequence->interned[kind], g_hash_table_unref);
    sequence->default_clock = 0;
    sequence->default_track = 0;
}

void ts_sequence_free(gpointer sequence)
{
    TsSequence *self = sequence;
    clear(self);
    g_clear_pointer(&self->clocks, g_array_unref);
    g_free(self);
}

static void intern(TsSequence *sequence, TsInternedKind kind, Pf__Interned *const *entries, gsize n_entries)
{
    if (n_entries && !sequence->interned[kind])
        sequence->interned[kind] = g_hash_table_new_full(g_int64_hash, g_int64_equal, free_entries, NULL);
    for (gsize i = 0; i < n_entries; i++) {
        const TsText text = ts_text_of_bytes(entries[i]->text);
        Entry *known = g_hash_table_lookup(sequence->interned[kind], &entries[i]->iid);
        if (known && ts_texts_equal((TsText){known->text, known->length}, text))
            continue;
        Entry *entry = g_malloc(sizeof *entry + text.length);
        *entry = (Entry){.iid = entries[i]->iid, .packet = sequence->n_packets, .length = text.length};
        memcpy(entry->text, text.bytes, text.length);
        /* Only symbols are looked up after their packet has passed. */
        if (kind == TS_INTERNED_KERNEL_SYMBOL && g_hash_table_steal(sequence->interned[kind], entry))
            entry->replaced = known;
        g_hash_table_add(sequence->interned[kind], entry);
    }
}

void ts_sequence_update(TsSequence *sequence, const Pf__Packet *packet)
{
    if (packet->previous_packet_dropped) {
        sequence->has_state = FALSE;
        sequence->n_drops += sequence->n_packets > 0;
    }
    sequence->n_packets++;
    if (packet->sequence_flags & STATE_IS_CLEARED || packet->incremental_state_cleared) {
        clear(sequence);
        sequence->has_state = TRUE;
    }

    const Pf__PacketDefaults *defaults = packet->defaults;
    if (defaults) {
        sequence->default_clock = defaults->clock_id;
        sequence->default_track = defaults->track_event ? defaults->track_event->track_uuid : 0;
    }
    const Pf__InternedData *data = packet->interned_data;
    if (data) {
        intern(sequence, TS_INTERNED_CATEGORY, data->categories, data->n_categories);
        intern(sequence, TS_INTERNED_EVENT_NAME, data->event_names, data->n_event_names);
        intern(sequence, TS_INTERNED_ANNOTATION_NAME, data->annotation_names, data->n_annotation_names);
        intern(sequence, TS_INTERNED_ANNOTATION_STRING, data->annotation_strings, data->n_annotation_strings);
        intern(sequence, TS_INTERNED_KERNEL_SYMBOL, data->kernel_symbols, data->n_kernel_symbols);
    }
}

gboolean ts_sequence_lacks_state(const TsSequence *sequence, const Pf__Packet *packet)
{
    return packet->sequence_flags & NEEDS_STATE && !sequence->has_state;
}

TsText ts_sequence_look_up(const TsSequence *sequence, TsInternedKind kind, guint64 iid)
{
    return ts_interned_texts_look_up(&(TsInternedTexts){sequence->interned[kind], sequence->n_packets}, iid);
}

TsInternedTexts ts_sequence_keep_symbols(const TsSequence *sequence)
{
    GHashTable *entries = sequence->interned[TS_INTERNED_KERNEL_SYMBOL];
    return (TsInternedTexts){entries ? g_hash_table_ref(entries) : NULL, sequence->n_packets};
}

void ts_interned_texts_clear(TsInternedTexts *texts)
{
    g_clear_pointer(&texts->entries, g_hash_table_unref);
}

TsText ts_interned_texts_look_up(const TsInternedTexts *texts, guint64 iid)
{
    const Entry *entry = texts->entries ? g_hash_table_lookup(texts->entries, &iid) : NULL;
    while (entry && entry->packet > texts->n_packets)
        entry = entry->replaced;
    return entry ? (TsText){entry->text, entry->length} : ts_text_of("");
}
