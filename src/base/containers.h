/* What GLib's allocation and arrays leave to be written out each time. */
#pragma once

#include <glib.h>

/* A struct on the heap, from its initialisers. Free it with g_free(). */
#define TS_NEW(Type, ...) ((Type *)g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))

#define TS_ARRAY_OF(Type) g_array_new(FALSE, FALSE, sizeof(Type))

/* NOLINTBEGIN(bugprone-macro-parentheses): they declare `item`. */

/* Points `item` at each element of a GArray, whose length must not change meanwhile. */
#define TS_FOR_EACH(Type, item, array)                                       \
    for (Type *item = (array)->len > 0 ? (Type *)(array)->data : NULL; item; \
         item = item + 1 < (Type *)(array)->data + (array)->len ? item + 1 : NULL)

/* The same for what a GPtrArray points at. */
#define TS_FOR_EACH_POINTER(Type, item, array)                                    \
    for (Type * item, **item##_place = (Type **)(array)->pdata;                   \
         item##_place && item##_place < (Type **)(array)->pdata + (array)->len && \
         (item = *item##_place, TRUE);                                            \
         item##_place++)

/* NOLINTEND(bugprone-macro-parentheses) */
