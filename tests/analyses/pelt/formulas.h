/* PELT in closed form. */
#pragma once

#include <math.h>

/* What is left after so many milliseconds of the PELT clock. */
static inline double kept(double ms, double half_life)
{
    return pow(0.5, ms / 1.048576 / half_life);
}

/* What running for so long from zero comes to. */
static inline double risen(double ms)
{
    return 1024 * (1 - kept(ms, 32));
}
