/* An event may store a pointer to a string, which the kernel follows only when it prints the event. Unless the
 * string is a constant, it prints "(0xADDRESS:string)[UNSAFE-MEMORY]", or the address alone. The memory may
 * have been freed by then, so the string may hold any bytes: newlines too, and even older lines of the trace.
 */
#pragma once

#include "readers/text/text-cursor.h"

#define TS_UNSAFE_MARK ")[UNSAFE-MEMORY]"

/* The length of the unsafe string that `text` starts with, mark included; or 0. */
gsize ts_unsafe_string_length(TsText text);

/* Splits one that is all of `text`. `string` is empty if the kernel could not read it. */
gboolean ts_split_unsafe_string(TsText text, TsText *address, TsText *string);

/* As ts_take_line(), but a newline within an unsafe string does not end the line. Counts those in `n_breaks`.
 */
TsText ts_take_unbroken_line(TsText *text, guint64 *n_breaks);

/* Whether the newline at the end of `before` lies within an unsafe string that goes on for up to `n_after`. */
gboolean ts_is_within_unsafe_string(TsText before, gsize n_after);
