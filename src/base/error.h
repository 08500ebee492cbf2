#pragma once

#include <glib.h>

#define TS_ERROR (ts_error_quark())

typedef enum {
    TS_ERROR_INPUT,       /* a trace or another input cannot be used */
    TS_ERROR_OUTPUT,      /* a result cannot be written */
    TS_ERROR_USAGE,       /* the request itself is wrong */
    TS_ERROR_NEEDS_TASK,  /* the request has an answer only once one task is chosen */
    TS_ERROR_READER_GONE, /* whatever read the result from a pipe has seen enough */
} TsError;

GQuark ts_error_quark(void);

/* For the errno of a failed write. */
TsError ts_error_of_write(int number);

/* "timeslice: MESSAGE" and "timeslice: warning: ..." on standard error, with control characters spelt out. */
void ts_print_error(const char *message);
void ts_print_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets `error` and returns FALSE, for `return ts_fail(...)`. */
gboolean ts_fail(GError **error, TsError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
