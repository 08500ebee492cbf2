/* One of two traces that are compared. */
#pragma once

typedef enum {
    TS_SIDE_A,
    TS_SIDE_B,
    TS_N_SIDES,
} TsSide;

static inline TsSide ts_other_side(TsSide side)
{
    return side == TS_SIDE_A ? TS_SIDE_B : TS_SIDE_A;
}
