/* Where the trace lies in a text file. */
#pragma once

#include "readers/text/head.h"

#define TS_MAX_PREAMBLE (1 << 20)
#define TS_MAX_PAGE_PREAMBLE (64 << 20) /* a systrace page carries its viewer */

typedef struct {
    TsText preamble;
    TsText events; /* from the first event's line on; empty if there is none */
    TsText rest;   /* what follows a page's block of events */
    TsLineStyle style;
    gboolean is_page;
    gboolean has_header;
} TsTextLayout;

/* `events` reaches to the file's end. */
TsTextLayout ts_find_text_layout(TsText file);

/* Ends `events` where a page's block ends. */
void ts_end_text_block(TsTextLayout *layout);

/* The next block of a page. It has no events if there is no other. */
TsTextLayout ts_find_next_text_block(const TsTextLayout *layout);

/* As much of the start of `text` as is searched for its first event. */
TsText ts_text_start(TsText text);

/* Moves past the next line that has a head. FALSE if there is none. */
gboolean ts_take_event_line(TsText *text, TsText *line, TsLineHead *head);
