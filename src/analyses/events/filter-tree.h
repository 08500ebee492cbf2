/* A filter after parsing. Fields are bound for each class, so matching looks nothing up. */
#pragma once

#include "analyses/events/events.h"

#define TS_FILTER_BLANKS " \t\r\n"
#define TS_FILTER_WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_."
#define TS_FILTER_OPERATORS "=<>!~&|"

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
    TsFilterSpot spot; /* of a comparison or a group */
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

static inline gboolean ts_filter_can_test(const TsField *field)
{
    return field->type != TS_FIELD_ARRAY && !g_str_equal(field->name, "_text");
}

/* Marks the classes that a name, a glob or a system stands for. FALSE if there are none. */
gboolean ts_filter_mark_classes(const TsStore *store, const char *pattern, gboolean *classes);

/* FALSE if the events that the test names rule the class out. */
gboolean ts_test_may_hold(const TsTest *test, guint class_id);

/* `text` is what it was parsed from. `spot` is set on an error. */
gboolean ts_test_bind(TsTest *root, const TsStore *store, const char *text, TsFilterSpot *spot, GError **error);
