/* trace_printk() leaves a format's address and binary arguments. They are stored as the text they make. */
#pragma once

#include "readers/dat/container.h"

#include <event-parse.h>

/* If `event` is such a message, adds the text fields to `fields` and returns where they start; else 0. */
guint32 ts_dat_message_add_fields(const struct tep_event *event, GArray *fields);

/* Gives `tep` the file's strings and symbols. */
void ts_dat_message_prepare(struct tep_handle *tep, const TsDatFile *file);

/* The record to store for `raw`. */
GByteArray *ts_dat_message_expand(struct tep_handle *tep, TsText raw, guint32 offset);
