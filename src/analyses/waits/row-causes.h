/* The largest cause of each row of a table. It is found when it is asked for, and those of the latest rows are
 * kept, since a row's cells ask one by one. Threads may share one. */
#pragma once

#include "analyses/waits/causes.h"

typedef struct TsRowCauses TsRowCauses;

/* The TsCauses of a row, the largest first. */
typedef GArray *(*TsRowCausesFunc)(gconstpointer data, guint row);

TsRowCauses *ts_row_causes_new(TsRowCausesFunc list, gconstpointer data);
void ts_row_causes_free(TsRowCauses *causes);

/* FALSE if the row has none. */
gboolean ts_row_causes_largest(TsRowCauses *causes, guint row, TsCause *largest);
