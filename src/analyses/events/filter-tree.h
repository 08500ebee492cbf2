/* A filter after parsing. Fields are bound for each class, so matching looks nothing up. */
#pragma once

#include "analyses/events/events.h"

typedef enum {
    TS_TEST_ANY_OF,
    TS_TEST_ALL_OF,
    TS_TEST_NOT,
    TS_TEST_CLASS, /* the event's class is among `classes` */
    TS_TEST_SEARCH,
    TS_TEST_EQUAL,
    TS_TEST_UNEQUAL,
    TS_TEST_LESS,
    TS_TEST_LESS_OR_EQUAL,
    TS_TEST_GREATER,
    TS_TEST_GREATER_OR_EQUAL,
    TS_TEST_BITS,
    TS_TEST_GLOB,
    TS_TEST_REGEX,
    TS_TEST_NOT_REGEX,
} TsTestKind;

typedef enum {
    TS_OPERAND_FIELD,
    TS_OPERAND_CPU,
    TS_OPERAND_TID,
    TS_OPERAND_TASK_NAME,
} TsOperand;

typedef struct {
    TsTestKind kind;
    GPtrArray *parts;  /* TsTest, of the first three kinds */
    gboolean *classes; /* of a search: those whose name matches */
    TsOperand operand;
    const TsField **fields; /* by class; NULL where the test cannot hold */
    char *text;
    gsize literal_length; /* of a glob: the bytes before its first wildcard */
    GRegex *regex;
    gboolean is_integer;
    gint64 integer; /* the bits of an unsigned number too */
    double real;    /* NaN if the value is no number */
} TsTest;

struct TsFilter {
    TsTrace *trace;
    TsTest *root;
    gboolean *may_match; /* by class */
};
