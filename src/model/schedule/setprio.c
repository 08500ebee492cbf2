#include "model/schedule/setprio.h"

#include "model/schedule/builder.h"

enum {
    LTTNG_PRIO_SHIFT = 100,
    MAX_PRIO = 1000,
    DEADLINE_PRIO = -1,
};

enum {
    FIELD_TID,
    FIELD_NAME,
    FIELD_OLD,
    FIELD_NEW
};

typedef struct {
    gint16 own;
    gint16 inherited;
} Boosted;

struct TsSetprioReader {
    GHashTable *boosted; /* Boosted, by tid; NULL unless the trace is LTTng's */
};

TsSetprioReader *ts_setprio_reader_new(const TsStore *store)
{
    TsSetprioReader *reader = g_new0(TsSetprioReader, 1);
    if (g_strcmp0(ts_store_property(store, TS_PROPERTY_TRACER), "lttng") == 0)
        reader->boosted = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return reader;
}

void ts_setprio_reader_free(TsSetprioReader *reader)
{
    g_clear_pointer(&reader->boosted, g_hash_table_unref);
    g_free(reader);
}

static gint16 read_prio(const TsEvent *event, const TsField *field, int shift)
{
    const gint64 prio = ts_event_int(event, field, G_MAXINT64);
    return prio > -MAX_PRIO && prio < MAX_PRIO ? (gint16)(prio + shift) : TS_NO_PRIO;
}

/* LTTng's newprio is the top waiter's priority, even if that is less urgent than the task's own. With no waiter
 * left it repeats oldprio. The kernel fires the event without a change only between deadline tasks, and then it
 * is a new waiter that logs it. */
static gint16 follow_lttng(GHashTable *boosted, const TsSetprio *change, gint32 logger)
{
    gpointer key = GINT_TO_POINTER(change->tid);
    const Boosted *before = g_hash_table_lookup(boosted, key);
    gint16 own = before && before->inherited == change->old_prio ? before->own : TS_NO_PRIO;
    gint16 prio = change->new_prio;
    if (prio < change->old_prio)
        own = own == TS_NO_PRIO ? change->old_prio : own;
    else if (prio > change->old_prio)
        prio = own == TS_NO_PRIO ? prio : MIN(prio, own);
    else if (prio != DEADLINE_PRIO || logger <= 0 || logger == change->tid)
        prio = own;

    if (own != TS_NO_PRIO && prio < own)
        g_hash_table_insert(boosted, key, TS_NEW(Boosted, .own = own, .inherited = prio));
    else
        g_hash_table_remove(boosted, key);
    return prio;
}

TsSetprio ts_setprio_read(TsSetprioReader *reader, const TsEvent *event, const TsField *const *fields)
{
    const int shift = reader->boosted ? LTTNG_PRIO_SHIFT : 0;
    const gint64 tid = ts_event_int(event, fields[FIELD_TID], TS_NO_PID);
    TsSetprio change = {
        .tid = tid >= 0 && tid <= G_MAXINT32 ? tid : TS_NO_PID,
        .name = ts_event_text(event, fields[FIELD_NAME]),
        .old_prio = read_prio(event, fields[FIELD_OLD], shift),
        .new_prio = read_prio(event, fields[FIELD_NEW], shift),
    };
    if (reader->boosted && change.old_prio != TS_NO_PRIO && change.new_prio != TS_NO_PRIO)
        change.new_prio = follow_lttng(reader->boosted, &change, ts_event_pid(event));
    return change;
}

/* The core decoder, which gives each task's priority its changes. */
typedef struct {
    TsBuilder *builder;
    TsSetprioReader *reader;
} Decoder;

static void on_setprio(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Decoder *decoder = state;
    const TsSetprio change = ts_setprio_read(decoder->reader, event, fields);
    const TsThread thread = {.tid = change.tid, .prio = change.new_prio, .name = change.name};
    ts_builder_describe(decoder->builder, TS_SCHEDULER_LINUX, event->time, &thread, TS_NO_PID);
}

static gpointer attach(TsBuilder *builder, TsScan *scan, const TsStore *store)
{
    static const TsEventRule rule = {TS_INHERITANCE_EVENTS, on_setprio, {TS_SETPRIO_FIELDS}};
    Decoder *decoder = TS_NEW(Decoder, .builder = builder, .reader = ts_setprio_reader_new(store));
    ts_scan_add_rules(scan, &rule, 1, decoder);
    return decoder;
}

static void free_decoder(gpointer state)
{
    Decoder *decoder = state;
    ts_setprio_reader_free(decoder->reader);
    g_free(decoder);
}

static const TsCoreDecoder setprio_decoder = {attach, free_decoder};
TS_REGISTER(ts_core_decoder_register, setprio_decoder)
