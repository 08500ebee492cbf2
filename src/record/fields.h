/* The events' fields as bpf/event-types.h declares them, and how each is written. */
#pragma once

#include "record/bpf/event-types.h"
#include "store/symbols.h"

#include <bpf/btf.h>

typedef struct {
    guint8 has[TS_N_EVENTS]; /* by TsEventId */
} TsEventSet;

typedef enum {
    TS_RECORD_SIGNED,
    TS_RECORD_UNSIGNED,
    /* The rest become strings. */
    TS_RECORD_TEXT,
    TS_RECORD_TASK_STATE,
    TS_RECORD_PHASE,
    TS_RECORD_VERDICT,
    TS_RECORD_EVENT_NAME,
    TS_RECORD_CODE_ADDRESS,
    TS_RECORD_CPU_MASK,
} TsRecordFieldKind;

typedef struct {
    const char *name;
    TsRecordFieldKind kind;
    guint offset;
    guint size;
} TsRecordField;

typedef struct {
    const char *name;
    gboolean has_stack;
    GArray *fields; /* TsRecordField */
    GArray *pieces; /* the same, with each run of numbers as one, to be copied at once */
} TsRecordClass;

typedef struct {
    TsRecordClass classes[TS_N_EVENTS];
    const TsSymbols *symbols;
    guint n_cpus;
} TsRecordSchema;

/* Borrows `types`, which is the kernel half's BTF, and `symbols`. */
TsRecordSchema *ts_record_schema_new(const struct btf *types, const TsSymbols *symbols, guint n_cpus,
                                     gboolean stacks);
void ts_record_schema_free(TsRecordSchema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRecordSchema, ts_record_schema_free)

/* Appends the event's stack, if its class has one, and its fields. */
void ts_record_schema_encode(const TsRecordSchema *schema, const TsRecord *record, GString *packet);

const char *ts_phase_name(TsPhase phase);
