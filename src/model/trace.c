#include "model/trace.h"

#include "base/error.h"
#include "model/gap-notes.h"
#include "model/image.h"
#include "model/schedule/builder.h"
#include "model/task-ranking.h"
#include "model/warnings.h"

#include <glib/gi18n-lib.h>

/* Further out, the difference of two times could overflow. */
#define MAX_TIME (G_MAXINT64 / 2)

struct _TsTrace {
    GObject parent;
    char *path;
    char *title;
    TsStore *store;
    TsSchedule schedule;
    TsRanking ranking;
    GMappedFile *image; /* that the two point into; NULL if they were built */
    GArray *gap_notes;
    GStrv warnings;
    TsSymbols *symbols;
    TsLayers *layers;
};

G_DEFINE_FINAL_TYPE(TsTrace, ts_trace, G_TYPE_OBJECT)

static void ts_trace_finalize(GObject *object)
{
    TsTrace *self = TS_TRACE(object);
    ts_layers_free(self->layers);
    g_clear_pointer(&self->symbols, ts_symbols_free);
    g_strfreev(self->warnings);
    g_clear_pointer(&self->gap_notes, g_array_unref);
    if (self->image)
        ts_image_detach(&self->schedule, &self->ranking);
    ts_ranking_clear(&self->ranking);
    ts_schedule_clear(&self->schedule);
    g_clear_pointer(&self->image, g_mapped_file_unref);
    ts_store_free(self->store);
    g_free(self->title);
    g_free(self->path);
    G_OBJECT_CLASS(ts_trace_parent_class)->finalize(object);
}

static void ts_trace_class_init(TsTraceClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_trace_finalize;
}

static void ts_trace_init(TsTrace *self)
{
    self->layers = ts_layers_new();
}

/* Tools give every trace the same few names, so its folder says more. */
static char *make_title(const char *path)
{
    if (g_str_equal(path, "-"))
        return g_strdup(_("Standard input"));
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    for (;;) {
        g_autofree char *name = g_filename_display_basename(place);
        g_autofree char *parent = g_path_get_dirname(place);
        g_autofree char *stem = g_strndup(name, strcspn(name, "."));
        if (!ts_spellings_contain("trace|perf|metadata|kernel|session|ctf", stem) || g_str_equal(parent, "/"))
            return ts_text_printable(name);
        g_free(place);
        place = g_steal_pointer(&parent);
    }
}

static TsTrace *new_without_model(const char *path, TsStore *store)
{
    TsTrace *self = g_object_new(TS_TYPE_TRACE, NULL);
    self->path = g_strdup(path);
    self->title = make_title(path);
    self->store = store;
    return self;
}

static void word_notes(TsTrace *self)
{
    self->gap_notes = ts_list_gap_notes(self);
    self->warnings = ts_list_warnings(self);
}

TsTrace *ts_trace_new(const char *path, TsStore *store, TsGauge gauge, GCancellable *cancellable,
                      GError **error)
{
    g_autoptr(TsTrace) self = new_without_model(path, store);
    if (store->first_time < -MAX_TIME || store->last_time > MAX_TIME) {
        ts_fail(error, TS_ERROR_INPUT, _("a timestamp lies more than 146 years from the clock’s origin"));
        return NULL;
    }
    ts_schedule_build(&self->schedule, store, gauge, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        return NULL;
    if (self->schedule.n_tasks >= TS_NO_TASK) {
        ts_fail(error, TS_ERROR_INPUT, _("it has more than %u tasks"), TS_NO_TASK - 1);
        return NULL;
    }
    self->ranking = ts_rank_tasks(&self->schedule);
    word_notes(self);
    return g_steal_pointer(&self);
}

TsTrace *ts_trace_new_from_image(const char *path, TsStore *store, GMappedFile *image)
{
    TsTrace *self = new_without_model(path, store);
    self->image = image;
    ts_image_attach(&self->schedule, &self->ranking, store, g_mapped_file_get_contents(image));
    word_notes(self);
    return self;
}

const char *ts_trace_path(TsTrace *trace)
{
    return trace->path;
}

const TsRanking *ts_trace_ranking(TsTrace *trace)
{
    return &trace->ranking;
}

const char *ts_trace_title(TsTrace *trace)
{
    return trace->title;
}

const TsStore *ts_trace_store(TsTrace *trace)
{
    return trace->store;
}

const TsSchedule *ts_trace_schedule(TsTrace *trace)
{
    return &trace->schedule;
}

TsCoverage *ts_trace_coverage(TsTrace *trace, const TsScan *scan)
{
    g_autofree gboolean *is_wanted = g_new(gboolean, trace->store->n_classes);
    for (guint i = 0; i < trace->store->n_classes; i++)
        is_wanted[i] = !scan || ts_scan_has_bound(scan, &trace->store->classes[i]);
    return ts_coverage_new(trace->store, trace->schedule.gaps, is_wanted);
}

const GArray *ts_trace_gap_notes(TsTrace *trace)
{
    return trace->gap_notes;
}

const char *const *ts_trace_warnings(TsTrace *trace)
{
    return (const char *const *)trace->warnings;
}

guint64 ts_trace_count_events(TsTrace *trace)
{
    guint64 count = 0;
    for (guint i = 0; i < trace->store->n_classes; i++)
        if (!(trace->store->classes[i].flags & TS_CLASS_TRACK_EVENT))
            count += trace->store->classes[i].count;
    return count;
}

guint64 ts_trace_count_track_events(TsTrace *trace)
{
    return trace->store->n_events - ts_trace_count_events(trace);
}

guint64 ts_trace_count_lost(TsTrace *trace)
{
    guint64 count = 0;
    for (guint i = 0; i < trace->store->n_losses; i++)
        count = MIN(count + MAX(trace->store->losses[i].count, 0), G_MAXINT64);
    return count;
}

guint ts_trace_count_uncounted_losses(TsTrace *trace)
{
    guint count = 0;
    for (guint i = 0; i < trace->store->n_losses; i++)
        count += trace->store->losses[i].count == TS_UNKNOWN_COUNT;
    return count;
}

gboolean ts_trace_has_losses(TsTrace *trace)
{
    return ts_trace_count_lost(trace) > 0 || ts_trace_count_uncounted_losses(trace) > 0;
}

const TsSymbols *ts_trace_symbols(TsTrace *trace)
{
    if (g_once_init_enter(&trace->symbols))
        g_once_init_leave(&trace->symbols, ts_symbols_new(ts_store_blob(trace->store, TS_BLOB_KALLSYMS)));
    return trace->symbols;
}

TsLayers *ts_trace_layers(TsTrace *trace)
{
    return trace->layers;
}
