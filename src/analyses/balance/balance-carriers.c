/* The ways in which balance phases reach a trace. */
#include "analyses/balance/balance-builder.h"
#include "model/sched-analyzer.h"

/* What a track's uuid or a function's address stands for. */
typedef struct {
    gint64 key;
    guint meaning;
} Known;

static const Known *remember(TsBalanceBuilder *builder, gint64 key, guint meaning)
{
    Known *known = TS_NEW(Known, key, meaning);
    g_hash_table_add(builder->known, known);
    return known;
}

enum {
    NAME,
    BALANCED_CPU,
    LEVEL,
    PULLED,
    TYPE
};
#define ARGUMENT_FIELDS "this_cpu|cpu", "level", "moved|ret|retval|arg1"

static void read_arguments(TsBalanceBuilder *builder, const TsEvent *event, guint index,
                           const TsField *const *fields, TsPhase phase, gboolean is_entry)
{
    TsPhaseEdge edge = ts_phase_edge(event->cpu, phase);
    edge.balanced_cpu = (gint32)ts_event_int(event, fields[BALANCED_CPU], TS_NOT_TOLD);
    edge.level = (gint32)ts_event_int(event, fields[LEVEL], TS_NOT_TOLD);
    edge.pulled = (gint32)ts_event_int(event, fields[PULLED], TS_NOT_TOLD);
    if (is_entry)
        ts_balance_enter(builder, event->time, index, &edge);
    else if (phase != TS_N_PHASES)
        ts_balance_leave(builder, event->time, &edge);
}

static void read_named_entry(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    read_arguments(state, event, index, fields, ts_phase_of_function(ts_event_text(event, fields[NAME])), TRUE);
}

static void read_named_exit(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    read_arguments(state, event, index, fields, ts_phase_of_function(ts_event_text(event, fields[NAME])),
                   FALSE);
}

static void read_perfetto_kprobe(gpointer state, const TsEvent *event, guint index,
                                 const TsField *const *fields)
{
    enum {
        BEGIN = 1,
        END
    };
    const gint64 type = ts_event_int(event, fields[TYPE], 0);
    if (type == BEGIN)
        read_named_entry(state, event, index, fields);
    else if (type == END)
        read_named_exit(state, event, index, fields);
}

/* Our recorder's events and Perfetto's kprobes name the function in a field. */
static gboolean bind_named(TsBalanceBuilder *builder, TsScan *scan)
{
    static const TsEventRule rules[] = {
        {"sched_balance_entry", read_named_entry, {"phase", ARGUMENT_FIELDS}},
        {"sched_balance_exit", read_named_exit, {"phase", ARGUMENT_FIELDS}},
        {"kprobe_event", read_perfetto_kprobe, {"name", ARGUMENT_FIELDS, "type"}},
    };
    return ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), builder);
}

typedef struct {
    TsBalanceBuilder *builder;
    TsPhase phase;
    gboolean is_entry;
} Probe;

static void read_probe(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    const Probe *probe = state;
    read_arguments(probe->builder, event, index, fields, probe->phase, probe->is_entry);
}

/* The names that people, perf probe, fprobes and the kernel's defaults give to a function's two probes. */
static gboolean parse_probe_name(const char *name, Probe *probe)
{
    static const struct {
        const char *prefix;
        const char *suffix;
        gboolean is_entry;
    } forms[] = {
        {"", "", TRUE},     {"", "_entry", TRUE}, {"", "__entry", TRUE}, {"", "_enter", TRUE},
        {"p_", "_0", TRUE}, {"", "_exit"},        {"", "__exit"},        {"", "_return"},
        {"", "__return"},   {"", "_ret"},         {"r_", "_0"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (!g_str_has_prefix(name, forms[i].prefix))
            continue;
        const char *rest = name + strlen(forms[i].prefix);
        if (!g_str_has_suffix(rest, forms[i].suffix))
            continue;
        TsText function = {rest, strlen(rest) - strlen(forms[i].suffix)};
        const char *clone = g_strstr_len(rest, function.length, "_isra_");
        clone = clone ? clone : g_strstr_len(rest, function.length, "_constprop_");
        if (clone && *forms[i].suffix)
            function.length = clone - rest;
        probe->phase = ts_phase_of_function(function);
        probe->is_entry = forms[i].is_entry;
        if (probe->phase != TS_N_PHASES)
            return TRUE;
    }
    return FALSE;
}

static gboolean bind_probes(TsBalanceBuilder *builder, TsScan *scan)
{
    static const TsEventRule rule = {.handle = read_probe, .fields = {"name", ARGUMENT_FIELDS}};
    const TsStore *store = ts_trace_store(builder->trace);
    for (guint id = 0; id < store->n_classes; id++) {
        Probe probe = {builder};
        if (store->classes[id].count > 0 &&
            parse_probe_name(ts_class_short_name(&store->classes[id]), &probe)) {
            g_ptr_array_add(builder->owned, g_memdup2(&probe, sizeof probe));
            ts_scan_bind(scan, &store->classes[id], &rule, builder->owned->pdata[builder->owned->len - 1]);
        }
    }
    return builder->owned->len > 0;
}

enum {
    TRACK,
    PARENT_TRACK,
    SLICE_NAME,
    CATEGORY,
    CPU_ANNOTATION
};

static void read_analyzer_begin(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    enum {
        FIRST_TRACK = 2000,
        OLD_FIRST_TRACK = 1
    };
    if (!ts_text_equals(ts_event_text(event, fields[CATEGORY]), TS_ANALYZER_BALANCE))
        return;
    TsBalanceBuilder *builder = state;
    const gint64 uuid = ts_event_int(event, fields[TRACK], 0);
    const Known *track = g_hash_table_lookup(builder->known, &uuid);
    if (!track) {
        const guint64 id = (guint64)uuid ^ (guint64)ts_event_int(event, fields[PARENT_TRACK], 0);
        const guint64 cpu = id - (id >= FIRST_TRACK ? FIRST_TRACK : OLD_FIRST_TRACK);
        track = remember(builder, uuid, MIN(cpu, TS_NO_CPU));
    }
    TsPhaseEdge edge =
        ts_phase_edge(track->meaning, ts_phase_of_function(ts_event_text(event, fields[SLICE_NAME])));
    edge.balanced_cpu = ts_event_int(event, fields[CPU_ANNOTATION], TS_NOT_TOLD);
    ts_balance_enter(builder, event->time, index, &edge);
}

static void read_analyzer_end(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsBalanceBuilder *builder = state;
    const gint64 uuid = ts_event_int(event, fields[TRACK], 0);
    const Known *track = g_hash_table_lookup(builder->known, &uuid);
    if (track) {
        const TsPhaseEdge edge = ts_phase_edge(track->meaning, TS_N_PHASES);
        ts_balance_leave(builder, event->time, &edge);
    }
}

static gboolean bind_analyzer(TsBalanceBuilder *builder, TsScan *scan)
{
    static const TsEventRule begin = {.handle = read_analyzer_begin,
                                      .fields = {"track", "parent_track", "name", "category", "CPU"}};
    static const TsEventRule end = {.handle = read_analyzer_end, .fields = {"track"}};
    const TsStore *store = ts_trace_store(builder->trace);
    return ts_bind_track_events(scan, store, "track_event:begin", &begin, builder) &&
           ts_bind_track_events(scan, store, "track_event:end", &end, builder);
}

enum {
    FUNCTION,
    DEPTH,
    CALL_TIME,
    RETURN_TIME,
    RETURN_VALUE
};

static TsPhase find_graph_phase(TsBalanceBuilder *builder, const TsEvent *event, const TsField *function)
{
    if (!ts_field_is_integer(function))
        return ts_phase_of_function(ts_event_text(event, function));
    const gint64 address = ts_event_int(event, function, 0);
    const Known *known = g_hash_table_lookup(builder->known, &address);
    if (!known) {
        const char *name = ts_symbols_find(ts_trace_symbols(builder->trace), address);
        known = remember(builder, address, name ? ts_phase_of_function(ts_text_of(name)) : TS_N_PHASES);
    }
    return known->meaning;
}

static void read_graph_entry(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsPhaseEdge edge = ts_phase_edge(event->cpu, find_graph_phase(state, event, fields[FUNCTION]));
    edge.call_depth = ts_event_int(event, fields[DEPTH], TS_NOT_TOLD);
    ts_balance_enter(state, event->time, index, &edge);
}

static void read_graph_exit(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsPhaseEdge edge = ts_phase_edge(event->cpu, find_graph_phase(state, event, fields[FUNCTION]));
    edge.call_depth = ts_event_int(event, fields[DEPTH], TS_NOT_TOLD);
    if (edge.phase == TS_N_PHASES && (fields[FUNCTION] || edge.call_depth == TS_NOT_TOLD))
        return;
    /* These two are on the local clock, whatever the trace's is. */
    const gint64 called = ts_event_int(event, fields[CALL_TIME], TS_NOT_TOLD);
    const gint64 returned = ts_event_int(event, fields[RETURN_TIME], TS_NOT_TOLD);
    if (called >= 0 && returned > called)
        edge.duration = returned - called;
    edge.pulled = (gint32)ts_event_int(event, fields[RETURN_VALUE], TS_NOT_TOLD);
    ts_balance_leave(state, event->time, &edge);
}

static gboolean bind_function_graph(TsBalanceBuilder *builder, TsScan *scan)
{
    static const TsEventRule rules[] = {
        {"funcgraph_entry", read_graph_entry, {"func", "depth"}},
        {"funcgraph_exit", read_graph_exit, {"func", "depth", "calltime", "rettime", "retval"}},
    };
    return ts_scan_add_rules(scan, rules, G_N_ELEMENTS(rules), builder);
}

const TsBalanceCarrier ts_balance_carriers[] = {
    {bind_named, TRUE}, {bind_analyzer, FALSE}, {bind_probes, TRUE}, {bind_function_graph, TRUE}, {NULL},
};
