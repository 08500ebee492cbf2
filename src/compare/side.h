/* One of two traces that are compared. */
#pragma once

#include <glib.h>

typedef enum {
    TS_SIDE_A,
    TS_SIDE_B,
    TS_N_SIDES,
} TsSide;

static inline TsSide ts_other_side(TsSide side)
{
    return side == TS_SIDE_A ? TS_SIDE_B : TS_SIDE_A;
}

/* "A · text". Free with g_free(). */
static inline char *ts_side_tag(TsSide side, const char *text)
{
    return g_strdup_printf("%c · %s", 'A' + side, text);
}
