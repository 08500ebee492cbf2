/* Each event's text as the kernel would print it. */
#pragma once

#include "store/store.h"

typedef struct TsPrinter TsPrinter;

/* Cheap: the helper that runs a trace.dat's print formats starts at first need. `store` must outlive it. */
TsPrinter *ts_printer_new(const TsStore *store);
void ts_printer_free(TsPrinter *printer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPrinter, ts_printer_free)

/* One text for each of the events at `indices`, without time, task or name. It may have several lines (a stack)
 * and need not be UTF-8: see ts_text_printable(). An event that cannot be printed gives its fields as
 * name=value. Thread-safe; it waits on another process, so keep it off the main thread and ask for many events
 * at once. Free with g_strfreev(). */
GStrv ts_printer_print(TsPrinter *printer, const guint *indices, guint n_indices);

/* One event asked for, and where its text goes. */
typedef struct {
    TsEvent event;
    char **text;
} TsEventToPrint;

/* Is offered events of one class before their print format is. FALSE if it printed none; after TRUE, those that
 * it left NULL give their fields. */
typedef gboolean (*TsPrintOverride)(const TsEventToPrint *events, guint n_events);

/* For plugins, at start-up. */
void ts_printer_set_override(TsPrintOverride print);
