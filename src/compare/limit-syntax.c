#include "compare/limit-syntax.h"

#include "base/units.h"
#include "compare/compare.h"

#include <math.h>

#define ANY_CHANGE "change_pct"

void ts_limit_free(TsLimit *limit)
{
    g_free(limit->text);
    g_free(limit->subject);
    g_free(limit->metric);
    g_free(limit);
}

static gboolean parse_bound(const char *text, TsLimit *limit)
{
    char *end;
    limit->bound = g_ascii_strtod(text, &end);
    if (end == text || !isfinite(limit->bound))
        return FALSE;
    if (!*end || g_str_equal(end + strspn(end, " "), "%")) {
        limit->kind = *end ? TS_BOUND_PERCENT : TS_BOUND_NUMBER;
        return TRUE;
    }
    gint64 ns;
    if (!ts_parse_duration(text, &ns, NULL))
        return FALSE;
    limit->kind = TS_BOUND_DURATION;
    limit->bound = (double)ns;
    return TRUE;
}

static gboolean unit_fits(const TsLimit *limit, const TsMetric *metric)
{
    return limit->kind != TS_BOUND_DURATION || ts_metric_unit(metric) == TS_UNIT_NS;
}

static gboolean check_metric(TsLimit *limit, GError **error)
{
    if (g_str_equal(limit->metric, ANY_CHANGE)) {
        if (limit->kind == TS_BOUND_DURATION)
            return ts_fail(error, TS_ERROR_USAGE, _("In “%s”, a duration does not fit %s"), limit->text,
                           ANY_CHANGE);
        g_free(limit->metric);
        limit->metric = g_strdup("*");
        limit->kind = TS_BOUND_PERCENT;
    }
    const TsMetric *named = NULL;
    for (guint i = 0; i < ts_count_metrics(); i++) {
        if (!ts_glob_matches(limit->metric, ts_metric(i)->key))
            continue;
        named = ts_metric(i);
        if (unit_fits(limit, named))
            return TRUE;
    }
    return named ? ts_fail(error, TS_ERROR_USAGE, _("In “%s”, a duration does not fit %s"), limit->text,
                           named->key)
                 : ts_fail(error, TS_ERROR_USAGE, _("No compared figure matches “%s”; --all lists them"),
                           limit->text);
}

TsLimit *ts_limit_parse(const char *text, GError **error)
{
    g_autoptr(TsLimit) limit = TS_NEW(TsLimit, .text = g_strdup(text));
    g_autofree char *parts = g_strdup(text);
    char *sign = NULL;
    for (char *at = parts; *at; at++)
        sign = *at == '<' || *at == '>' ? at : sign;
    if (!sign || sign == parts || !parse_bound(g_strstrip(sign + 1), limit)) {
        ts_fail(error, TS_ERROR_USAGE,
                _("“%s” is not a limit such as wake_latency_p99_ns>5ms or duty10:run_ns_per_s>20%%"), text);
        return NULL;
    }
    limit->is_upper = *sign == '>';
    *sign = '\0';
    char *colon = strrchr(parts, ':');
    if (colon)
        *colon = '\0';
    limit->metric = g_strdup(g_strstrip(colon ? colon + 1 : parts));
    limit->subject = g_strdup(colon ? g_strstrip(parts) : "*");
    return check_metric(limit, error) ? g_steal_pointer(&limit) : NULL;
}

gboolean ts_compare_check_limit(const char *text, GError **error)
{
    g_autoptr(TsLimit) limit = ts_limit_parse(text, error);
    return limit != NULL;
}

gboolean ts_limit_covers(const TsLimit *limit, const TsMetric *metric, const TsSubjectName *subject)
{
    return unit_fits(limit, metric) && ts_glob_matches(limit->metric, metric->key) &&
           ts_glob_matches(limit->subject, subject->key);
}
