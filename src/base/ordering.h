#pragma once

/* -1, 0 or 1, without the overflow of a subtraction. */
#define TS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` is one. */

/* Defines a GCompareFunc for an array of `Type`. `order` is an expression of the pointers `a` and `b`. */
#define TS_DEFINE_ORDER(name, Type, order)                     \
    static int name(gconstpointer first, gconstpointer second) \
    {                                                          \
        const Type *a = first;                                 \
        const Type *b = second;                                \
        return order;                                          \
    }

/* The same for an array of pointers to `Type`. */
#define TS_DEFINE_POINTER_ORDER(name, Type, order)             \
    static int name(gconstpointer first, gconstpointer second) \
    {                                                          \
        const Type *a = *(const Type *const *)first;           \
        const Type *b = *(const Type *const *)second;          \
        return order;                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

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
