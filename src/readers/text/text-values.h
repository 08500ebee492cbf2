/* Printed values to typed ones. */
#pragma once

#include "readers/draft.h"
#include "readers/text/text-cursor.h"

/* The event of one line, while it is being read. */
typedef struct {
    TsDraft draft;
    gboolean has_leftover; /* some of the payload is in no field */
    gsize n_decoded;
    char decoded[TS_MAX_LINE_LENGTH]; /* the bytes of values printed as ARRAY[..], and names made up */
} TsLineEvent;

/* Digits of base 16, with or without "0x". */
gboolean ts_take_hex(TsText *text, guint64 *number);

void ts_add_hex(TsLineEvent *event, TsText name, guint64 number);

/* Adds text, undoing trace-cmd's ARRAY[..]. */
void ts_add_text(TsLineEvent *event, TsText name, TsText text);

/* Adds a number if `text` is one, and else text. */
void ts_add_value(TsLineEvent *event, TsText name, TsText text);

/* Adds every key=value in `text`. A value in quotes or braces stays whole, and "key=5(word)" also gives
 * key_name, as does an unsafe string. */
void ts_add_pairs(TsLineEvent *event, TsText text);
