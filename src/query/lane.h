/* A lane is one row of the timeline. Providers say which lanes the trace, a CPU or a task has; src/draw paints
 * each by its kind and knows nothing else of it. */
#pragma once

#include "base/bulk-array.h"
#include "base/options.h"
#include "base/registry.h"
#include "model/subject.h"
#include "model/tracks/instants.h"
#include "query/details.h"
#include "query/needs.h"
#include "query/order.h"

#include <glib/gi18n-lib.h>

/* With more CPUs than this, a lane under each would crowd them out of view, and the heat map shows instead. */
#define TS_FEW_CPUS 12

/* The topics that several analyses have lanes under. */
#define TS_TOPIC_BALANCE N_("Load balancing")
#define TS_TOPIC_RUN_QUEUES N_("Run queues")

/* The lane that has all the signals of a task or a CPU on one axis. */
#define TS_SIGNALS_LANE "signals"

typedef enum {
    TS_LANE_SLICES,  /* `slices`, a row per depth */
    TS_LANE_OVERLAY, /* `slices`, drawn as a strip on their CPU's or task's own lane: interrupts */
    TS_LANE_BAND, /* `slices` of depth 0 in the warning colour, above all CPUs; one curve may give its height */
    TS_LANE_CURVES,   /* `curves` on one axis */
    TS_LANE_HEAT_MAP, /* `curves`, one thin coloured row each */
    TS_LANE_INSTANTS, /* `instants`, with arrows for their links */
    TS_LANE_NOTICE,   /* no data: `missing_events` and `missing_command`, or `request` and `wanted_option` */
} TsLaneKind;

typedef enum {
    TS_CURVE_FILLED,
    TS_CURVE_LINE,
    TS_CURVE_SIMULATED, /* dashed; its label says so too */
    TS_CURVE_LIMIT,     /* a thin reference line, such as capacity */
} TsCurveStyle;

typedef struct {
    const TsCounter *counter;
    char *label;
    TsCurveStyle style;
    gboolean is_sloped; /* samples are joined by straight lines, not steps */
    guint colour;       /* a number in the theme's series; curves of one signal share it */
} TsCurve;

typedef struct TsLane TsLane;

struct TsLane {
    /* Set by the provider when it lists the lane. */
    TsTrace *trace; /* not owned: whoever holds the lane keeps the trace alive */
    TsSubject owner;
    TsLaneKind kind;
    char *name;          /* under its owner, for --lanes and saved views: "util_avg"; the same in every trace */
    char *title;         /* translated */
    const char *topic;   /* N_(): the heading that it is switched under, such as "PELT" */
    gboolean is_default; /* shown when its owner is */
    /* Fills in the data below, in a worker, when the lane is first needed. FALSE if cancelled. NULL if the
     * provider has filled it in already. */
    gboolean (*load)(TsLane *lane, GCancellable *cancellable);
    /* Appends lines of plain text about a slice or an instant, for the hover. Quick. May be NULL. */
    void (*describe)(const TsLane *lane, guint item, GString *out);
    /* Adds what the details pane says of it, in place of those lines. It runs in a worker,
     * and may change the title. May be NULL. */
    void (*detail)(const TsLane *lane, guint item, TsDetails *details, GCancellable *cancellable);
    /* A few words to write beside one of `remarked`, or NULL. Quick. Free with g_free(). */
    char *(*remark)(const TsLane *lane, guint item);
    gpointer data; /* the provider's own, such as tracks that no layer owns */
    GDestroyNotify free_data;

    /* Valid once loaded. The tracks are borrowed from a layer or from `data`. */
    const TsSlices *slices;
    const double
        *shades; /* if not NULL, slices are all of one hue, each label as strong as this says, 0 to 1 */
    const char *const *quiet_labels; /* of the slices that show the usual state, and are drawn pale; or NULL */
    const TsBulkArray *remarked;     /* with `remark`: the guint indexes of some slices of depth 0, rising */
    const TsBulkArray *flagged;      /* those of them that get a flag, at any zoom */
    const char *flag_title;          /* translated: what a flag means */
    const char
        *alarm_label; /* of the slices that went wrong, which like the flags get the warning colour; or NULL */
    const TsBulkArray *
        releases; /* with slices: rising gint64 times that get a mark, as does `deadline` after each; or NULL */
    gint64 deadline;
    const TsInstants *instants;
    GArray *curves;             /* TsCurve */
    const TsCounter *placement; /* of a task's TS_SIGNALS_LANE: its CPU while it runs, else NaN */
    const char *subtitle;       /* of TS_SIGNALS_LANE: translated, for beside its title; or NULL */
    TsUnit unit;
    double axis_min; /* give lanes of one name the same axis; if the two are equal, it follows the curves */
    double axis_max;
    gboolean cuts_spikes; /* the axis stays as it is, and what passes it is marked at the top edge */
    char *missing_events;
    char *missing_command;
    const char *request;               /* translated: why the lane needs a value of `wanted_option` */
    const TsOptionSpec *wanted_option; /* one of its provider's */

    GMutex loading;
    gint is_loaded;
};

typedef struct {
    TsLaneOrder order;
    const TsOptionSpec *options; /* such as the half-life; or NULL */
    /* Refuses a bad value of one of its options. Quick. May be NULL. */
    gboolean (*check)(TsTrace *trace, TsOptions *options, GError **error);
    /* Appends the owner's lanes. It runs in a worker as a trace opens, and for a task when that is shown, so
     * leave what is slow to `load` where the event classes alone tell which lanes there are. */
    void (*list)(TsTrace *trace, TsSubject owner, TsOptions *options, GPtrArray *lanes,
                 GCancellable *cancellable);
} TsLaneProvider;

static inline gboolean ts_lane_is_signals(const TsLane *lane)
{
    return lane->kind == TS_LANE_CURVES && ts_subject_kind(lane->owner) != TS_SUBJECT_TRACE &&
           g_str_equal(lane->name, TS_SIGNALS_LANE);
}

/* For TS_REGISTER. */
void ts_lane_provider_register(const TsLaneProvider *provider);

/* Every TsLaneProvider, in order. */
const GSList *ts_lane_providers(void);

/* The options of all providers, each once. A report's option of the same name is the same option. */
const TsOptionSpec *ts_lane_options(void);
gboolean ts_is_lane_option(const char *name);

/* An empty list, which owns the lanes that are appended to it. */
GPtrArray *ts_lanes_new(void);

/* Appends a lane to `lanes`, which owns it. Copies `name` and `title`. */
TsLane *ts_list_lane(GPtrArray *lanes, TsTrace *trace, TsSubject owner, TsLaneKind kind, const char *name,
                     const char *title, const char *topic);

/* If the need is missing, appends a lane of the trace that tells how to record it. */
void ts_list_notice(GPtrArray *lanes, TsTrace *trace, const char *name, const char *title, const char *topic,
                    const TsNeed *need);

/* Copies `label`. The result lasts until the next curve is added. */
TsCurve *ts_lane_add_curve(TsLane *lane, const TsCounter *counter, const char *label, TsCurveStyle style);

/* The TsLanes of one owner from every provider. Call it in a worker. */
GPtrArray *ts_lanes_list(TsTrace *trace, TsSubject owner, TsOptions *options, GCancellable *cancellable);

/* Loads the lane once and indexes its tracks. Call it in a worker. FALSE if cancelled. */
gboolean ts_lane_load(TsLane *lane, GCancellable *cancellable);
gboolean ts_lane_is_loaded(const TsLane *lane);
