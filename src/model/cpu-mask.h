/* Sets of CPUs, as events spell them. */
#pragma once

#include "store/event.h"

typedef enum {
    TS_MASK_TEXT_IS_HEX,  /* "00000000,0000000d" */
    TS_MASK_TEXT_IS_LIST, /* "0,2-3" */
} TsMaskText;

/* The kernel and libtraceevent print a mask in groups of eight hex digits, and a list in plain decimals. So "5"
 * and "12" can be lists, and "00000012" cannot. */
gboolean ts_text_can_be_cpu_list(TsText text);

/* Replaces the guints in `cpus` by the CPUs of a field: an integer, an array of words, or text. */
void ts_event_cpu_mask(const TsEvent *event, const TsField *field, TsMaskText form, GArray *cpus);
