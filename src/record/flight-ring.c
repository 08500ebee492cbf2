#include "record/flight-ring.h"

#include "base/containers.h"
#include "record/standing-values.h"

#define CHUNK_BYTES (32 * 1024)

typedef struct {
    guint64 size; /* to the next entry */
    TsRecord record;
} Entry;

/* Entries of one CPU. A chunk in a ring is never empty. */
typedef struct Chunk {
    struct Chunk *next;
    guint64 latest; /* of its times */
    guint32 first;  /* these two are offsets in `entries` */
    guint32 end;
    char entries[];
} Chunk;

#define CHUNK_ROOM (CHUNK_BYTES - sizeof(Chunk))
G_STATIC_ASSERT(sizeof(Entry) + sizeof(TsPayload) + sizeof(TsStack) <= CHUNK_ROOM);

typedef struct {
    Chunk *oldest;
    Chunk *newest;
    guint32 lost_before; /* the count of the last record that was dropped */
} Cpu;

struct TsFlightRing {
    Cpu *cpus;
    guint n_cpus;
    guint64 n_chunks;
    guint64 most_chunks;
    guint64 n_records;
    guint64 start;
    guint64 pin;
    TsStandingValues *values;
};

static const Entry *entry_at(const Chunk *chunk, guint32 offset)
{
    return (const Entry *)(chunk->entries + offset);
}

TsFlightRing *ts_flight_ring_new(const TsRecordSchema *schema, guint64 most_bytes, guint64 begin)
{
    return TS_NEW(TsFlightRing, .cpus = g_new0(Cpu, schema->n_cpus), .n_cpus = schema->n_cpus,
                  .most_chunks = MAX(most_bytes / CHUNK_BYTES, 1), .start = begin, .pin = G_MAXUINT64,
                  .values = ts_standing_values_new(schema));
}

static void free_oldest(TsFlightRing *ring, Cpu *cpu)
{
    Chunk *chunk = cpu->oldest;
    cpu->oldest = chunk->next;
    if (!cpu->oldest)
        cpu->newest = NULL;
    ring->n_chunks--;
    g_free(chunk);
}

void ts_flight_ring_free(TsFlightRing *ring)
{
    for (Cpu *cpu = ring->cpus; cpu < ring->cpus + ring->n_cpus; cpu++)
        while (cpu->oldest)
            free_oldest(ring, cpu);
    ts_standing_values_free(ring->values);
    g_free(ring->cpus);
    g_free(ring);
}

static void drop_first(TsFlightRing *ring, Cpu *cpu)
{
    Chunk *chunk = cpu->oldest;
    const Entry *entry = entry_at(chunk, chunk->first);
    if ((gint32)(entry->record.lost - cpu->lost_before) > 0) {
        cpu->lost_before = entry->record.lost;
        ts_standing_values_note_loss(ring->values, entry->record.time);
    }
    ts_standing_values_take(ring->values, cpu - ring->cpus, &entry->record, entry->size - sizeof entry->size);
    ring->n_records--;
    chunk->first += entry->size;
    if (chunk->first == chunk->end)
        free_oldest(ring, cpu);
}

void ts_flight_ring_drop_before(TsFlightRing *ring, guint64 time)
{
    ring->start = MAX(ring->start, time);
    for (Cpu *cpu = ring->cpus; cpu < ring->cpus + ring->n_cpus; cpu++)
        while (cpu->oldest && entry_at(cpu->oldest, cpu->oldest->first)->record.time < ring->start)
            drop_first(ring, cpu);
    ts_standing_values_settle(ring->values);
}

static gboolean make_room(TsFlightRing *ring)
{
    if (ring->n_chunks < ring->most_chunks)
        return TRUE;
    guint64 first_end = G_MAXUINT64;
    for (const Cpu *cpu = ring->cpus; cpu < ring->cpus + ring->n_cpus; cpu++)
        if (cpu->oldest)
            first_end = MIN(first_end, cpu->oldest->latest);
    if (first_end >= MAX(ring->pin, ring->start))
        return FALSE;
    ts_flight_ring_drop_before(ring, first_end + 1);
    return TRUE;
}

static void add_chunk(TsFlightRing *ring, Cpu *cpu)
{
    Chunk *chunk = g_malloc(CHUNK_BYTES);
    *chunk = (Chunk){0};
    *(cpu->newest ? &cpu->newest->next : &cpu->oldest) = chunk;
    cpu->newest = chunk;
    ring->n_chunks++;
}

gboolean ts_flight_ring_add(TsFlightRing *ring, guint cpu_number, const TsRecord *record, gsize size)
{
    Cpu *cpu = &ring->cpus[cpu_number];
    const guint64 entry_size = sizeof(guint64) + (size + 7) / 8 * 8;
    gboolean has_room = TRUE;
    if (!cpu->newest || cpu->newest->end + entry_size > CHUNK_ROOM) {
        has_room = make_room(ring);
        add_chunk(ring, cpu);
    }
    Chunk *chunk = cpu->newest;
    memcpy(chunk->entries + chunk->end, &entry_size, sizeof entry_size);
    memcpy(chunk->entries + chunk->end + sizeof entry_size, record, size);
    chunk->end += entry_size;
    chunk->latest = MAX(chunk->latest, record->time);
    ring->n_records++;
    return has_room;
}

void ts_flight_ring_pin(TsFlightRing *ring, guint64 time)
{
    ring->pin = time;
}

guint64 ts_flight_ring_start(const TsFlightRing *ring)
{
    return ring->start;
}

gboolean ts_flight_ring_lacks_values(const TsFlightRing *ring)
{
    return ts_standing_values_have_overflowed(ring->values);
}

TsRecordProgress ts_flight_ring_progress(const TsFlightRing *ring, const guint32 *lost)
{
    TsRecordProgress progress = {.events = ring->n_records, .bytes = ring->n_chunks * CHUNK_BYTES};
    for (guint cpu = 0; cpu < ring->n_cpus; cpu++)
        progress.lost += (guint32)(lost[cpu] - ring->cpus[cpu].lost_before);
    return progress;
}

void ts_flight_ring_write(const TsFlightRing *ring, TsRecordOutput *output)
{
    g_autoptr(GHashTable) tasks = g_hash_table_new(NULL, NULL);
    for (guint cpu = 0; cpu < ring->n_cpus; cpu++)
        for (const Chunk *chunk = ring->cpus[cpu].oldest; chunk; chunk = chunk->next)
            for (guint32 at = chunk->first; at < chunk->end; at += entry_at(chunk, at)->size)
                ts_standing_values_list_tasks(ring->values, &entry_at(chunk, at)->record, tasks);
    ts_record_output_begin(output, ring->start);
    ts_standing_values_write(ring->values, tasks, output);
    for (guint cpu = 0; cpu < ring->n_cpus; cpu++) {
        ts_record_output_skip_losses(output, cpu, ring->cpus[cpu].lost_before);
        for (const Chunk *chunk = ring->cpus[cpu].oldest; chunk; chunk = chunk->next)
            for (guint32 at = chunk->first; at < chunk->end; at += entry_at(chunk, at)->size)
                ts_record_output_add(output, cpu, &entry_at(chunk, at)->record);
    }
}
