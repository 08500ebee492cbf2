/* --fail-if: [SUBJECT:]METRIC>LIMIT, or with <. */
#include "base/error.h"
#include "base/units.h"
#include "compare/change.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
    char *text; /* cut into `subject` and `metric` */
    const char *subject;
    const char *metric;
    gboolean is_upper;
    gboolean is_relative; /* on the change in percent; else on B's value */
    double bound;
} Limit;

static void clear_limit(Limit *limit)
{
    g_free(limit->text);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Limit, clear_limit)

static gboolean parse_bound(const char *text, Limit *limit)
{
    gint64 ns;
    char *end;
    if (ts_parse_duration(text, &ns, NULL)) {
        limit->bound = ns;
        return TRUE;
    }
    limit->bound = g_ascii_strtod(text, &end);
    limit->is_relative = end > text && g_str_equal(end + strspn(end, " "), "%");
    return end > text && isfinite(limit->bound) && (limit->is_relative || !*end);
}

static gboolean parse_limit(const char *text, Limit *limit, GError **error)
{
    limit->text = g_strdup(text);
    char *sign = NULL;
    for (char *at = limit->text; *at; at++)
        sign = *at == '<' || *at == '>' ? at : sign;
    if (!sign || sign == limit->text || !parse_bound(g_strstrip(sign + 1), limit))
        return ts_fail(error, TS_ERROR_USAGE,
                       _("“%s” is not a limit such as wake_latency_p99_ns>5ms or duty10:run_ns_per_s>20%%"),
                       text);
    limit->is_upper = *sign == '>';
    *sign = '\0';
    char *colon = strrchr(limit->text, ':');
    if (colon)
        *colon = '\0';
    limit->metric = g_strstrip(colon ? colon + 1 : limit->text);
    limit->subject = colon ? g_strstrip(limit->text) : "*";
    if (g_str_equal(limit->metric, "change_pct")) {
        limit->metric = "*";
        limit->is_relative = TRUE;
    }
    return TRUE;
}

gboolean ts_compare_check_limit(const char *text, GError **error)
{
    g_auto(Limit) limit = {0};
    return parse_limit(text, &limit, error);
}

static gboolean is_passed(const Limit *limit, const TsChange *change)
{
    /* From nothing to something is a rise past any percentage. */
    const double percent =
        change->values[0] == 0 && change->values[1] > 0 ? INFINITY : ts_change_percent(change);
    const double value = !limit->is_relative ? change->values[1] : change->is_significant ? percent : NAN;
    return limit->is_upper ? value > limit->bound : value < limit->bound;
}

gboolean ts_apply_limits(GPtrArray *changes, const char *limits, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(limits, "\n", -1);
    for (guint line = 0; lines[line]; line++) {
        g_auto(Limit) limit = {0};
        gboolean is_used = FALSE;
        if (!parse_limit(lines[line], &limit, error))
            return FALSE;
        TS_FOR_EACH_POINTER (TsChange, change, changes) {
            if (!ts_glob_matches(limit.metric, change->metric) ||
                !ts_glob_matches(limit.subject, change->subject))
                continue;
            is_used = TRUE;
            change->has_failed |= is_passed(&limit, change);
        }
        /* A misspelt limit must not pass for ever. */
        if (!is_used)
            return ts_fail(error, TS_ERROR_USAGE, _("No compared figure matches “%s”; --all lists them"),
                           lines[line]);
    }
    return TRUE;
}
