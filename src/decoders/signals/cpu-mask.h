/* Sets of CPUs, as events spell them. */
#pragma once

#include "store/event.h"

typedef enum {
    TS_MASK_TEXT_IS_HEX,  /* "00000000,0000000d" */
    TS_MASK_TEXT_IS_LIST, /* "0,2-3" */
} TsMaskText;

/* Replaces the guints in `cpus` by the CPUs of a field: an integer, an array of words, or text. */
void ts_event_cpu_mask(const TsEvent *event, const TsField *field, TsMaskText form, GArray *cpus);
