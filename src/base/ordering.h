#pragma once

/* -1, 0 or 1, without the overflow of a subtraction. */
#define TS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
