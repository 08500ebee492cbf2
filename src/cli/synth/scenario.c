#include "cli/synth/scenario.h"

#include "base/error.h"
#include "base/ordering.h"
#include "base/units.h"
#include "readers/text/text-cursor.h"
#include "store/event.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define LOAD_KEYS "cpus|count|tid|priority|active|wake-delay"
/* Low enough that the sum of a few cannot overflow. */
#define MAX_DURATION ((gint64)1 << 58)
#define MAX_START ((gint64)1 << 62)

enum {
    MAX_TASKS = 1000000,
    MAX_TID = 1 << 30,
    MAX_NAME_BYTES = 64,
    FIRST_TID = 1000,
    LOWEST_PRIORITY = 139,
    NORMAL_PRIORITY = 120,
    HOLD_PRIORITY = 49, /* SCHED_FIFO 50 */
};

/* After the first error, reading goes on with harmless values and reports nothing more. */
typedef struct {
    GKeyFile *file;
    const char *section;
    TsScenario *scenario;
    guint n_tasks;
    gint64 next_tid;
    GError *error;
} Parser;

static void complain(Parser *parser, const char *key, const char *cause)
{
    if (!parser->error)
        ts_fail(&parser->error, TS_ERROR_INPUT, "[%s] %s%s%s", parser->section, key, *key ? ": " : "", cause);
}

/* Takes `error`, which may be NULL. */
static void pass_on(Parser *parser, const char *key, GError *error)
{
    if (error)
        complain(parser, key, error->message);
    g_clear_error(&error);
}

static void check_keys(Parser *parser, const char *known)
{
    g_auto(GStrv) keys = g_key_file_get_keys(parser->file, parser->section, NULL, NULL);
    g_auto(GStrv) names = g_strsplit(known, "|", -1);
    g_autofree char *list = g_strjoinv(", ", names);
    g_autofree char *cause = g_strdup_printf(_("unknown key; this section takes %s"), list);

    for (GStrv key = keys; key && *key; key++)
        if (!ts_spellings_contain(known, *key))
            complain(parser, *key, cause);
}

/* A NULL `fallback` makes the key required. */
static char *read_text(Parser *parser, const char *key, const char *fallback)
{
    char *value = g_key_file_get_value(parser->file, parser->section, key, NULL);
    if (!value && !fallback)
        complain(parser, key, _("this key is required"));
    return value ? g_strstrip(value) : g_strdup(fallback ? fallback : "");
}

static gboolean has_key(const Parser *parser, const char *key)
{
    return g_key_file_has_key(parser->file, parser->section, key, NULL);
}

static gint64 read_number(Parser *parser, const char *key, gint64 fallback, gint64 min, gint64 max)
{
    g_autofree char *text = read_text(parser, key, "");
    GError *error = NULL;

    if (has_key(parser, key))
        g_ascii_string_to_signed(text, 10, min, max, &fallback, &error);
    pass_on(parser, key, error);
    return CLAMP(fallback, min, max);
}

static gint64 to_duration(Parser *parser, const char *key, char *text)
{
    GError *error = NULL;
    gint64 ns = 0;

    ts_parse_duration(g_strstrip(text), &ns, &error);
    pass_on(parser, key, error);
    if (ns < 0 || ns > MAX_DURATION)
        complain(parser, key, _("the time is out of range"));
    return CLAMP(ns, 0, MAX_DURATION);
}

static gint64 read_duration(Parser *parser, const char *key, const char *fallback)
{
    g_autofree char *text = read_text(parser, key, fallback);
    const gint64 ns = to_duration(parser, key, text);
    if (ns == 0)
        complain(parser, key, _("the time must be more than 0"));
    return MAX(ns, 1);
}

/* "1s-2s"; "1s-" has no end, and "1s" is both ends. */
static TsRange to_interval(Parser *parser, const char *key, const char *text)
{
    g_auto(GStrv) ends = g_strsplit(*text ? text : " ", "-", 2);
    TsRange interval = {to_duration(parser, key, ends[0])};

    interval.end = !ends[1]               ? interval.begin
                   : *g_strstrip(ends[1]) ? to_duration(parser, key, ends[1])
                                          : TS_FOREVER;
    if (interval.end < interval.begin)
        complain(parser, key, _("the range ends before it begins"));
    return interval;
}

static TsRange read_interval(Parser *parser, const char *key, const char *fallback)
{
    g_autofree char *text = read_text(parser, key, fallback);
    return to_interval(parser, key, text);
}

static GArray *read_active(Parser *parser)
{
    g_autofree char *text = read_text(parser, "active", "0-");
    g_auto(GStrv) ranges = g_strsplit(*text ? text : " ", ",", -1);
    GArray *active = TS_ARRAY_OF(TsRange);
    gint64 last_end = 0;

    for (GStrv range = ranges; *range; range++) {
        const TsRange interval = to_interval(parser, "active", *range);
        if (interval.begin < last_end || interval.begin == interval.end)
            complain(parser, "active", _("give ranges such as 1s-2s, in order and not overlapping"));
        last_end = interval.end;
        g_array_append_val(active, interval);
    }
    return active;
}

/* A NULL `list` is every CPU. */
static GArray *to_cpus(Parser *parser, const char *key, const char *list)
{
    GError *error = NULL;
    g_autoptr(GArray) ranges = list ? ts_parse_number_list(list, &error) : NULL;
    GArray *cpus = TS_ARRAY_OF(guint);

    pass_on(parser, key, error);
    for (guint i = 0; ranges && i < ranges->len; i++)
        if ((guint64)g_array_index(ranges, TsNumberRange, i).last >= parser->scenario->n_cpus)
            complain(parser, key, _("the scenario has no such CPU"));
    for (guint cpu = 0; cpu < parser->scenario->n_cpus; cpu++)
        if (!ranges || ts_number_list_contains(ranges, cpu))
            g_array_append_val(cpus, cpu);
    return cpus;
}

/* "25%" or "10%-40%" of the period. */
static TsRange read_work(Parser *parser, gint64 period)
{
    g_autofree char *text = read_text(parser, "duty", NULL);
    char *rest = text;
    double shares[2];

    for (guint i = 0; i < G_N_ELEMENTS(shares); i++) {
        shares[i] = i == 0 || *rest == '-' ? g_ascii_strtod(rest + i, &rest) : shares[0];
        rest += strspn(rest, " %");
    }
    if (!*rest && shares[0] > 0 && shares[0] <= shares[1] && shares[1] <= 100)
        return (TsRange){MAX(llround(period * shares[0] / 100), 1), MAX(llround(period * shares[1] / 100), 1)};
    complain(parser, "duty", _("give a percentage above 0 and up to 100, or a range of two"));
    return (TsRange){1, 1};
}

static void number_tasks(Parser *parser, TsLoad *load)
{
    const guint64 n_tasks = (guint64)load->tasks_per_cpu * load->cpus->len;

    load->first_tid = read_number(parser, "tid", parser->next_tid, 1, MAX_TID);
    if (n_tasks > MAX_TASKS - parser->n_tasks) {
        complain(parser, "count", _("a scenario can have a million tasks at most"));
        return;
    }
    parser->n_tasks += n_tasks;
    parser->next_tid = MAX(parser->next_tid, load->first_tid + (gint64)n_tasks);
}

static void read_load(Parser *parser, TsLoadKind kind, const char *name)
{
    static const char *const keys[] = {
        [TS_LOAD_PERIODIC] = LOAD_KEYS "|period|duty",
        [TS_LOAD_ROUND_ROBIN] = LOAD_KEYS "|slice",
        [TS_LOAD_HOLD] = LOAD_KEYS,
    };
    g_autofree char *cpus = has_key(parser, "cpus") ? read_text(parser, "cpus", NULL) : NULL;
    TsLoad load = {kind, g_strdup(name), .slice = TS_FOREVER};

    check_keys(parser, keys[kind]);
    if (!*name || strlen(name) > MAX_NAME_BYTES || !g_utf8_validate(name, -1, NULL))
        complain(parser, "", _("the tasks need a name of up to 64 bytes of UTF-8"));
    load.cpus = to_cpus(parser, "cpus", cpus);
    load.tasks_per_cpu = read_number(parser, "count", kind == TS_LOAD_ROUND_ROBIN ? 2 : 1, 1, MAX_TASKS);
    load.priority = read_number(parser, "priority", kind == TS_LOAD_HOLD ? HOLD_PRIORITY : NORMAL_PRIORITY, -1,
                                LOWEST_PRIORITY);
    load.active = read_active(parser);
    load.wake_delay = read_interval(parser, "wake-delay", "0");
    if (load.wake_delay.end == TS_FOREVER)
        complain(parser, "wake-delay", _("the range needs an end"));
    if (kind == TS_LOAD_PERIODIC) {
        load.period = read_duration(parser, "period", NULL);
        load.work = read_work(parser, load.period);
    } else if (kind == TS_LOAD_ROUND_ROBIN) {
        load.slice = read_duration(parser, "slice", NULL);
    }
    number_tasks(parser, &load);
    g_array_append_val(parser->scenario->loads, load);
}

static void read_cpu(Parser *parser, const char *list)
{
    check_keys(parser, "recorded");
    g_autoptr(GArray) cpus = to_cpus(parser, "", list);
    const TsRange recorded = read_interval(parser, "recorded", NULL);

    for (guint i = 0; i < cpus->len; i++)
        parser->scenario->recorded[g_array_index(cpus, guint, i)] = recorded;
}

static void read_section(Parser *parser)
{
    static const char *const kinds[] = {
        [TS_LOAD_PERIODIC] = "periodic", [TS_LOAD_ROUND_ROBIN] = "round-robin", [TS_LOAD_HOLD] = "hold"};
    const TsText kind = {parser->section, strcspn(parser->section, " ")};
    const char *name = kind.bytes + kind.length + strspn(kind.bytes + kind.length, " ");

    for (TsLoadKind i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (ts_text_equals(kind, kinds[i])) {
            read_load(parser, i, name);
            return;
        }
    if (ts_text_equals(kind, "cpu"))
        read_cpu(parser, name);
    else if (!g_str_equal(parser->section, TS_SCENARIO_SECTION))
        complain(parser, "", _("unknown section; the kinds are scenario, periodic, round-robin, hold and cpu"));
}

static void read_settings(Parser *parser)
{
    TsScenario *scenario = parser->scenario;
    g_autofree char *start = read_text(parser, "start", "0");
    g_autofree char *wakeups = read_text(parser, "wakeups", "true");
    GError *error = NULL;

    check_keys(parser, "cpus|duration|seed|start|wakeups");
    scenario->n_cpus = read_number(parser, "cpus", 1, 1, TS_MAX_CPUS);
    scenario->duration = read_duration(parser, "duration", NULL);
    scenario->seed = read_number(parser, "seed", 1, 0, G_MAXUINT32);
    ts_parse_time(start, 0, &scenario->start, &error);
    pass_on(parser, "start", error);
    if (scenario->start < 0 || scenario->start > MAX_START)
        complain(parser, "start", _("the time is out of range"));
    if (!ts_spellings_contain("true|false", wakeups))
        complain(parser, "wakeups", _("give true or false"));
    scenario->has_wakeups = g_str_equal(wakeups, "true");

    scenario->recorded = g_new(TsRange, scenario->n_cpus);
    for (guint cpu = 0; cpu < scenario->n_cpus; cpu++)
        scenario->recorded[cpu] = (TsRange){0, TS_FOREVER};
}

TS_DEFINE_ORDER(compare_tids, TsLoad, TS_COMPARE(a->first_tid, b->first_tid))

static gboolean check_tasks(GArray *loads, GError **error)
{
    if (loads->len == 0)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("it has no tasks: add a periodic, round-robin or hold section"));
    g_array_sort(loads, compare_tids);
    for (const TsLoad *load = (TsLoad *)loads->data; load + 1 < (TsLoad *)loads->data + loads->len; load++)
        if (load->first_tid + load->tasks_per_cpu * load->cpus->len > (guint)load[1].first_tid)
            return ts_fail(error, TS_ERROR_INPUT, _("the tasks “%s” and “%s” share tid %d"), load->name,
                           load[1].name, load[1].first_tid);
    return TRUE;
}

static void clear_load(gpointer data)
{
    TsLoad *load = data;
    g_free(load->name);
    g_array_unref(load->cpus);
    g_array_unref(load->active);
}

TsScenario *ts_scenario_parse(TsText text, const char *const *overrides, GError **error)
{
    ts_skip(&text, TS_BYTE_ORDER_MARK);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text.bytes, text.length, G_KEY_FILE_KEEP_TRANSLATIONS, error))
        return NULL;
    for (; overrides && overrides[0]; overrides += 2)
        if (overrides[1])
            g_key_file_set_value(file, TS_SCENARIO_SECTION, overrides[0], overrides[1]);

    g_autoptr(TsScenario) scenario = g_new0(TsScenario, 1);
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    Parser parser = {file, TS_SCENARIO_SECTION, scenario, .next_tid = FIRST_TID};
    scenario->loads = TS_ARRAY_OF(TsLoad);
    g_array_set_clear_func(scenario->loads, clear_load);

    read_settings(&parser);
    for (GStrv section = sections; *section && !parser.error; section++) {
        parser.section = *section;
        read_section(&parser);
    }
    if (parser.error) {
        g_propagate_error(error, parser.error);
        return NULL;
    }
    return check_tasks(scenario->loads, error) ? g_steal_pointer(&scenario) : NULL;
}

void ts_scenario_free(TsScenario *scenario)
{
    g_array_unref(scenario->loads);
    g_free(scenario->recorded);
    g_free(scenario);
}
