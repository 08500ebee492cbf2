/* All that there is to say about one thing on the timeline, as plain text with links. The details pane shows
 * it, and an analysis adds to it what only that analysis knows. */
#pragma once

#include "query/table.h"

typedef enum {
    TS_DETAIL_HEADING,
    TS_DETAIL_SENTENCE, /* `text` */
    TS_DETAIL_FIELD,    /* `text` names `value` */
    TS_DETAIL_ITEM,     /* one of a list: `text`, with a figure as its `value` or NULL */
    TS_DETAIL_SHARE,    /* an item that is a part of a whole with its neighbours, and is drawn in their bar */
    TS_DETAIL_FRAME,    /* of a stack, or another line for a fixed-width font */
} TsDetailKind;

typedef struct {
    TsDetailKind kind;
    char *text;
    char *value; /* or NULL */
    gboolean is_link;
    TsTarget link;
    double weight;  /* of a share */
    guint32 colour; /* likewise; 0xRRGGBB */
} TsDetail;

typedef struct {
    char *title;
    char *subtitle; /* or NULL */
    GArray *lines;  /* TsDetail */
} TsDetails;

TsDetails *ts_details_new(void);
void ts_details_free(TsDetails *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsDetails, ts_details_free)

/* These copy their texts, and make them printable. `value` and `link` may be NULL. The line lasts until the
 * next is added. */
void ts_details_set_title(TsDetails *details, const char *title, const char *subtitle);
TsDetail *ts_details_add(TsDetails *details, TsDetailKind kind, const char *text, const char *value,
                         const TsTarget *link);

/* Ends a list that was cut with "and 3 more". */
void ts_details_add_rest(TsDetails *details, guint n_items, guint n_listed);

/* "janitor (210)". Free with g_free(). */
char *ts_format_task(const TsTask *task);

/* "On CPU 1 at 349.262015 s"; `cpu` may be TS_NO_CPU. Free with g_free(). */
char *ts_format_place(gint64 time, guint cpu);

/* For the clipboard. Free with g_free(). */
char *ts_details_to_text(const TsDetails *details);
