/* Our recorder's notes of hooks that the kernel skipped, which are losses of one kind of event. */
#pragma once

#include <babeltrace2/babeltrace.h>
#include <glib.h>

/* The class of those notes, or NULL. */
const bt_event_class *ts_ctf_find_skip_type(const bt_stream_class *type);

/* Appends a TsLoss without its CPU, unless the event lacks a field. */
void ts_ctf_read_skip(const bt_event *event, gint64 time, GArray *losses);
