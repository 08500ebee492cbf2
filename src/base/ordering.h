#pragma once

/* -1, 0 or 1, without the overflow of a subtraction. */
#define TS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The first `index` from `low` on for which the expression `is_before` is false, else `high`. It must be false
 * for all later ones too. */
#define TS_BISECT(index, low, high, is_before)                    \
    ({                                                            \
        unsigned first_ = (low);                                  \
        for (unsigned end_ = (high); first_ < end_;) {            \
            const unsigned(index) = first_ + (end_ - first_) / 2; \
            if (is_before)                                        \
                first_ = (index) + 1;                             \
            else                                                  \
                end_ = (index);                                   \
        }                                                         \
        first_;                                                   \
    })
