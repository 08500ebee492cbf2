/* Times and numbers as people read and write them. Free the results with g_free(). */
#pragma once

#include <glib.h>

#define TS_NS_PER_US 1000
#define TS_NS_PER_SECOND G_GINT64_CONSTANT(1000000000)

/* Three significant digits: "840 ns", "21.0 ms", "3.31 s". */
char *ts_format_duration(gint64 ns);

/* Seconds with all nine decimals: "189.670000123". */
char *ts_format_time(gint64 ns);

/* "17,406". */
char *ts_format_count(gint64 count);

/* "1.5s", "200ms", "50us", "10ns", "2min"; exact. The unit is required, except after 0. */
gboolean ts_parse_duration(const char *text, gint64 *ns, GError **error);

/* A trace time in seconds ("5123.25"), or an offset from `start` ("+200ms"). */
gboolean ts_parse_time(const char *text, gint64 start, gint64 *ns, GError **error);

/* On the kernel's scale, real-time priorities lie below this. */
#define TS_FIRST_NORMAL_PRIO 100
#define TS_NICE_ZERO_PRIO 120

/* The priorities of a scheduler above Linux continue the kernel's scale, so that smaller is always more urgent:
 * its priority p is TS_FOREIGN_PRIO_ZERO - p. */
#define TS_FOREIGN_PRIO_ZERO (-1000)
#define TS_MAX_FOREIGN_PRIO 9999

static inline gboolean ts_is_foreign_prio(gint64 prio)
{
    return prio <= TS_FOREIGN_PRIO_ZERO && prio >= TS_FOREIGN_PRIO_ZERO - TS_MAX_FOREIGN_PRIO;
}

/* Deadline tasks are too, and those to which another scheduler gives a priority above 0. */
static inline gboolean ts_is_real_time(int prio)
{
    return ts_is_foreign_prio(prio) ? prio < TS_FOREIGN_PRIO_ZERO : prio >= -1 && prio < TS_FIRST_NORMAL_PRIO;
}

/* In the words of chrt and nice: "deadline", "real-time 50", "nice 0"; or "out-of-band 120". Free with
 * g_free(). */
char *ts_format_priority(gint64 prio);

typedef struct {
    gint64 first;
    gint64 last;
} TsNumberRange;

/* "0,2-5" as an array of TsNumberRange. */
GArray *ts_parse_number_list(const char *text, GError **error);
gboolean ts_number_list_contains(const GArray *list, gint64 number);

/* Appends "0-2, 5", with a range for each `shortest_run` or more numbers that count up. */
void ts_append_number_list(GString *out, const gint64 *numbers, guint n, const char *separator,
                           guint shortest_run);
