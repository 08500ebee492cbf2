/* Turns ftrace's format texts into classes. A file describes thousands of events and holds a few, so each is
 * parsed when first met. */
#pragma once

#include "readers/dat/container.h"

typedef struct {
    guint id;
    guint32 message_offset; /* for trace_printk(): where the expanded text goes; else 0 */
    guint32 callers_offset; /* for a kernel stack that tells its depth: where the addresses start; else 0 */
} TsDatClass;

#define TS_DAT_N_TYPES (G_MAXUINT16 + 1)

typedef struct {
    const TsDatFile *file;
    guint long_size; /* of the traced kernel: 4 or 8 */
    struct tep_handle *tep;
    gboolean has_strings;
    const TsDatFormat *formats[TS_DAT_N_TYPES];
    TsDatClass *table[TS_DAT_N_TYPES]; /* NULL until the type is met; read with g_atomic_pointer_get() */
} TsDatClasses;

TsDatClasses *ts_dat_classes_new(const TsDatFile *file, GError **error);
void ts_dat_classes_free(TsDatClasses *classes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDatClasses, ts_dat_classes_free)

/* Fills the table's entry for `type`, described or not. Thread-safe. */
const TsDatClass *ts_dat_classes_add(TsDatClasses *classes, guint16 type);

/* Appends a trace_printk() record with its arguments replaced by the text they make. Thread-safe. */
void ts_dat_classes_append_message(TsDatClasses *classes, const TsDatClass *klass, TsText record, gint64 time,
                                   guint cpu, TsStreamWriter *out);
