/* Numbers the distinct names of slices and instants. One set may serve many tracks. */
#pragma once

#include "base/text.h"

typedef struct TsLabels TsLabels;

TsLabels *ts_labels_new(void);
void ts_labels_free(TsLabels *labels);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsLabels, ts_labels_free)

/* Counts from 0. Allocates only for a new name. */
guint ts_labels_add(TsLabels *labels, TsText name);

/* Valid UTF-8. */
const char *ts_labels_name(const TsLabels *labels, guint label);
