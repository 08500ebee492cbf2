/* A payload's printed form, written much as for printf. A conversion fills the field that is named in braces
 * after it, or else the one named by the "key=" before it. One with neither fills none.
 *
 *   %s  any text        %w  text without spaces     %f  a function, as an address or a name
 *   %d  an int          %x  a number in base 16     %v  a number if it is one, else text; without spaces
 *   %0  the constant 0, as %1 and %2 are theirs     %*  any further key=value pairs, at the end
 *   %t  seconds with a decimal point, in nanoseconds
 *   %_  any padding     %+  all the rest as text, and its key=value pairs too
 */
#pragma once

#include "readers/text/text-values.h"

#define TS_PATTERN_MAX_STEPS 12

typedef struct {
    TsText literal;  /* what comes before the conversion */
    char conversion; /* NUL at the pattern's end */
    TsText name;
} TsPatternStep;

typedef struct {
    TsPatternStep steps[TS_PATTERN_MAX_STEPS];
} TsPattern;

/* Borrows `source`. */
void ts_pattern_compile(TsPattern *pattern, const char *source);

/* Adds the fields if all of `payload` has this form. */
gboolean ts_pattern_read(const TsPattern *pattern, TsText payload, TsLineEvent *event);
