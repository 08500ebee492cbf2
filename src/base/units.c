#include "base/units.h"

#include "base/containers.h"
#include "base/error.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

char *ts_format_duration(gint64 ns)
{
    static const char *const units[] = {"µs", "ms", "s"};
    double value = ns;
    if (fabs(value) < 1000)
        return g_strdup_printf("%" G_GINT64_FORMAT " ns", ns);

    guint unit = 0;
    value /= 1000;
    while (fabs(value) >= 999.5 && unit + 1 < G_N_ELEMENTS(units)) {
        value /= 1000;
        unit++;
    }
    const int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    return g_strdup_printf("%.*f %s", decimals, value, units[unit]);
}

static guint64 magnitude(gint64 value)
{
    return value < 0 ? -(guint64)value : (guint64)value;
}

char *ts_format_time(gint64 ns)
{
    return g_strdup_printf("%s%" G_GUINT64_FORMAT ".%09u", ns < 0 ? "-" : "", magnitude(ns) / TS_NS_PER_SECOND,
                           (guint)(magnitude(ns) % TS_NS_PER_SECOND));
}

char *ts_format_count(gint64 count)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "%" G_GINT64_FORMAT, count);
    for (gssize at = (gssize)out->len - 3; at > (count < 0); at -= 3)
        /* Translators: this separates thousands, as in 17,406. */
        g_string_insert(out, at, C_("thousands", ","));
    return g_string_free(out, FALSE);
}

/* Reads `length` bytes of "12.5" in units of `scale` ns. A double would lose the nanoseconds of an epoch time.
 */
static gboolean parse_scaled(const char *text, gsize length, gint64 scale, gint64 *ns)
{
    const char *end = text + length;
    const char *point = memchr(text, '.', length);
    gint64 whole = 0;
    gint64 fraction = 0;
    if (length == (point != NULL))
        return FALSE;
    for (const char *at = text; at < (point ? point : end); at++)
        if (!g_ascii_isdigit(*at) || __builtin_mul_overflow(whole, 10, &whole) ||
            __builtin_add_overflow(whole, *at - '0', &whole))
            return FALSE;
    for (const char *at = end - 1; point && at > point; at--) {
        if (!g_ascii_isdigit(*at))
            return FALSE;
        fraction = (fraction + (*at - '0') * scale) / 10;
    }
    return !__builtin_mul_overflow(whole, scale, ns) && !__builtin_add_overflow(*ns, fraction, ns);
}

gboolean ts_parse_duration(const char *text, gint64 *ns, GError **error)
{
    static const struct {
        const char *name;
        gint64 scale;
    } units[] = {
        {"ns", 1},
        {"us", 1000},
        {"µs", 1000},
        {"ms", 1000000},
        {"s", TS_NS_PER_SECOND},
        {"min", 60 * TS_NS_PER_SECOND},
    };
    const gsize length = strspn(text, "0123456789.");
    const char *unit = text + length + strspn(text + length, " ");
    for (guint i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(unit, units[i].name) && parse_scaled(text, length, units[i].scale, ns))
            return TRUE;
    *ns = 0;
    return g_str_equal(text, "0") ||
           ts_fail(error, TS_ERROR_USAGE, _("“%s” is not a duration such as 1.5s, 200ms, 50us or 10ns"), text);
}

gboolean ts_parse_time(const char *text, gint64 start, gint64 *ns, GError **error)
{
    const gboolean is_negative = text[0] == '-';
    if (text[0] == '+') {
        if (!ts_parse_duration(text + 1, ns, error))
            return FALSE;
        if (!__builtin_add_overflow(*ns, start, ns))
            return TRUE;
    } else if (parse_scaled(text + is_negative, strlen(text) - is_negative, TS_NS_PER_SECOND, ns)) {
        *ns = is_negative ? -*ns : *ns;
        return TRUE;
    }
    return ts_fail(error, TS_ERROR_USAGE,
                   _("“%s” is not a trace time in seconds (5123.25) or an offset from the start (+200ms)"),
                   text);
}

GArray *ts_parse_number_list(const char *text, GError **error)
{
    g_autoptr(GArray) list = TS_ARRAY_OF(TsNumberRange);
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    gboolean is_valid = items[0] != NULL;
    for (guint i = 0; is_valid && items[i]; i++) {
        char *first = g_strstrip(items[i]);
        char *dash = strchr(first, '-');
        if (dash)
            *dash = '\0';
        TsNumberRange range;
        is_valid =
            g_ascii_string_to_signed(first, 10, 0, G_MAXINT32, &range.first, NULL) &&
            g_ascii_string_to_signed(dash ? dash + 1 : first, 10, range.first, G_MAXINT32, &range.last, NULL);
        if (is_valid)
            g_array_append_val(list, range);
    }
    if (is_valid)
        return g_steal_pointer(&list);
    ts_fail(error, TS_ERROR_USAGE, _("“%s” is not a list of numbers such as 0,2-5"), text);
    return NULL;
}

gboolean ts_number_list_contains(const GArray *list, gint64 number)
{
    TS_FOR_EACH (const TsNumberRange, range, list)
        if (number >= range->first && number <= range->last)
            return TRUE;
    return FALSE;
}

void ts_append_number_list(GString *out, const gint64 *numbers, guint n, const char *separator,
                           guint shortest_run)
{
    for (guint first = 0, last; first < n; first = last + 1) {
        for (last = first; last + 1 < n && numbers[last] >= 0 && numbers[last + 1] - 1 == numbers[last];)
            last++;
        if (last - first + 1 < shortest_run)
            last = first;
        char item[sizeof "-9223372036854775808" * 2];
        g_snprintf(item, sizeof item,
                   last > first ? "%" G_GINT64_FORMAT "-%" G_GINT64_FORMAT : "%" G_GINT64_FORMAT,
                   numbers[first], numbers[last]);
        g_string_append(out, first > 0 ? separator : "");
        g_string_append(out, item);
    }
}

char *ts_format_priority(gint64 prio)
{
    if (ts_is_foreign_prio(prio))
        return g_strdup_printf(_("out-of-band %d"), TS_FOREIGN_PRIO_ZERO - (int)prio);
    if (prio == -1)
        return g_strdup(_("deadline"));
    if (prio >= 0 && prio < TS_FIRST_NORMAL_PRIO - 1)
        return g_strdup_printf(_("real-time %d"), TS_FIRST_NORMAL_PRIO - 1 - (int)prio);
    if (prio >= TS_FIRST_NORMAL_PRIO && prio < TS_NICE_ZERO_PRIO + 20)
        return g_strdup_printf(_("nice %d"), (int)prio - TS_NICE_ZERO_PRIO);
    return g_strdup_printf("%" G_GINT64_FORMAT, prio);
}
