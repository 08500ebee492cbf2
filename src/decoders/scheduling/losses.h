/* The losses that may have taken events of certain classes. */
#pragma once

#include "model/trace.h"

typedef struct TsLosses TsLosses;
typedef gboolean (*TsClassTest)(const TsClass *klass);

/* Takes the losses of every buffer that holds an event of a class that passes the test. */
TsLosses *ts_losses_new(const TsStore *store, TsClassTest is_wanted);
void ts_losses_free(TsLosses *losses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsLosses, ts_losses_free)

/* The first moment from `from` to `to` at which `cpu` (any, for TS_NO_CPU) lost events; else TS_NO_TIME. */
gint64 ts_losses_first(const TsLosses *losses, guint cpu, gint64 from, gint64 to);
