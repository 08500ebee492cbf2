/* Signals in sched-analyzer's Perfetto counters, less the junk that it is known to write. */
#include "analyses/pelt/recorded.h"

#include "model/scan.h"
#include "model/sched-analyzer.h"

#include <glib/gi18n-lib.h>
#include <math.h>

typedef struct {
    gint64 uuid;
    const char *name; /* NULL if the track is not read */
    const char *comm;
    TsAnalyzerOwner owner;
    gint32 number;
    gboolean holds_both_parts;
    gint64 last_time;
} Track;

typedef struct {
    TsSignalSet *set;
    const TsSchedule *schedule;
    GHashTable *tracks;
    const char *ewma;
    gboolean has_junk_cpus;
} Reader;

enum {
    UUID,
    TRACK_NAME,
    VALUE
};

static Track *add_track(Reader *reader, gint64 uuid, TsText name)
{
    Track *track = TS_NEW(Track, uuid, .last_time = TS_NO_TIME);
    g_hash_table_add(reader->tracks, track);
    TsAnalyzerTrack parsed;
    if (!ts_analyzer_parse_track(name, &parsed) || (parsed.owner == TS_ANALYZER_OF_TASK && parsed.number == 0))
        return track;
    if (parsed.owner == TS_ANALYZER_OF_CPU && (parsed.number < 0 || parsed.number >= TS_MAX_CPUS)) {
        reader->has_junk_cpus = TRUE;
        return track;
    }
    track->name = ts_signal_set_intern(reader->set, ts_text_of(parsed.signal));
    track->comm = parsed.owner == TS_ANALYZER_OF_TASK ? ts_signal_set_intern(reader->set, parsed.comm) : NULL;
    track->owner = parsed.owner;
    track->number = parsed.number;
    track->holds_both_parts = parsed.holds_both_parts;
    return track;
}

static void read_counter(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    Reader *reader = state;
    const gint64 uuid = ts_event_int(event, fields[UUID], 0);
    Track *track = g_hash_table_lookup(reader->tracks, &uuid);
    if (!track)
        track = add_track(reader, uuid, ts_event_text(event, fields[TRACK_NAME]));
    const double value = ts_event_real(event, fields[VALUE]);
    if (!track->name || !isfinite(value))
        return;

    TsSubject subject = TS_TRACE_SUBJECT;
    if (track->owner == TS_ANALYZER_OF_CPU)
        subject.cpu = track->number;
    else if (track->owner == TS_ANALYZER_OF_TASK)
        subject = ts_find_subject(reader->schedule, track->number, event->time);
    /* The two parts of util_est are written with one time, the ewma second. */
    const gboolean is_second_part = track->holds_both_parts && track->last_time == event->time;
    track->last_time = event->time;
    TsSignal *signal = ts_signal_set_open(reader->set, subject, is_second_part ? reader->ewma : track->name);
    signal->comm = track->comm;
    ts_counter_append(signal->counter, event->time, value);
}

/* Each thermal sample is written to the CPU's load_avg as well. Both are in time order. */
static void remove_thermal_copies(TsCounter *load, const TsCounter *thermal)
{
    guint kept = 0;
    for (guint i = 0, next = 0; i < load->n; i++) {
        while (next < thermal->n && thermal->times[next] < load->times[i])
            next++;
        if (next < thermal->n && thermal->times[next] == load->times[i] &&
            thermal->values[next] == load->values[i]) {
            next++;
        } else {
            load->times[kept] = load->times[i];
            load->values[kept++] = load->values[i];
        }
    }
    load->n = kept;
}

/* Empties the curves of a name, or only if none of them ever leaves 0. */
static void drop_signals(TsSignalSet *set, const char *name, gboolean only_if_zero)
{
    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    TS_FOR_EACH_POINTER (TsSignal, signal, set->signals) {
        if (!g_str_equal(signal->name, name))
            continue;
        for (guint k = 0; only_if_zero && k < signal->counter->n; k++) {
            if (signal->counter->values[k] != 0)
                return;
        }
        g_ptr_array_add(counters, signal->counter);
    }
    for (guint i = 0; i < counters->len; i++)
        ((TsCounter *)counters->pdata[i])->n = 0;
}

static void remove_junk(const Reader *reader)
{
    TsSignalSet *set = reader->set;
    const char *load = ts_signal_set_intern(set, ts_text_of("load_avg"));
    gboolean mixes_classes = FALSE;
    TS_FOR_EACH_POINTER (const TsSignal, signal, set->signals) {
        mixes_classes |= g_str_equal(signal->name, "util_avg_rt");
        if (g_str_equal(signal->name, "load_avg_thermal"))
            remove_thermal_copies(ts_signal_set_open(set, signal->subject, load)->counter, signal->counter);
    }
    if (mixes_classes)
        g_ptr_array_add(set->notes,
                        g_strdup(_("sched-analyzer mixes the RT, deadline and interrupt signals in the "
                                   "recorded util_avg_rt.")));

    /* Freed tasks get zeros even without uclamp, and the ewma is 0 from Linux 6.8. */
    drop_signals(set, "uclamped_avg", TRUE);
    drop_signals(set, "util_est_ewma", TRUE);
    if (reader->has_junk_cpus) {
        drop_signals(set, "misfit_task_load", FALSE);
        drop_signals(set, "overloaded", FALSE);
        drop_signals(set, "overutilized", FALSE);
        g_ptr_array_add(set->warnings,
                        g_strdup(_("sched-analyzer wrote junk CPU numbers, as it does on x86-64, so its "
                                   "misfit, overloaded and overutilized counters were dropped.")));
    }
}

TsCoverage *ts_read_analyzer_counters(TsTrace *trace, TsSignalSet *set, GCancellable *cancellable)
{
    static const TsEventRule rule = {.handle = read_counter, .fields = {"track", "track_name", "value"}};
    g_autoptr(GHashTable) tracks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    Reader reader = {set, ts_trace_schedule(trace), tracks,
                     ts_signal_set_intern(set, ts_text_of("util_est_ewma"))};
    g_autoptr(TsScan) scan = ts_scan_new(ts_trace_store(trace));
    ts_bind_track_events(scan, ts_trace_store(trace), "track_event:counter", &rule, &reader);
    if (!ts_scan_run(scan, cancellable))
        return NULL;
    remove_junk(&reader);
    return ts_track_event_coverage(trace);
}
