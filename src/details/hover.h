/* The few words for what is under the pointer. */
#pragma once

#include "details/wait-story.h"
#include "draw/paint-timeline.h"

/* The span of the target's task whose TsWaitStory the hover would tell, or TS_NO_SPAN. */
guint ts_hit_find_story_span(const TsFrame *frame, const TsHit *hit);

/* Plain text, not markup: a heading, then lines of detail. Without the hit's story, it says nothing of a wait's
 * waker and causes. NULL if there is nothing to say. Free with g_free(). */
char *ts_hit_describe(const TsFrame *frame, const TsHit *hit, const TsWaitStory *story);

/* A row's accessible name: "CPU 1, 54 % busy". Free with g_free(). */
char *ts_row_describe(TsView *view, const TsRow *row);
