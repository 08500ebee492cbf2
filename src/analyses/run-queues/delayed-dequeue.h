/* From Linux 6.12, a task that goes to sleep having had more than its share stays in nr_running until it would
 * next be picked. */
#pragma once

#include "analyses/pelt/signal-set.h"

/* Whether the recorded nr_running may count sleeping tasks. The release tells, or else the switches, which also
 * catch a backport, and trace-cmd leaving out its own dequeues. */
gboolean ts_has_delayed_dequeue(TsTrace *trace, const TsSignalSet *recorded);
