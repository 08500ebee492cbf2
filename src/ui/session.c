#include "ui/session.h"

/* A step keeps the zoom while its target takes at least this share of the visible range. */
#define MIN_VISIBLE_SHARE 0.002

struct _TsSession {
    GObject parent;
    TsView *view;
    /* The view also selects what a row or a step points at. That is only a highlight, and is not kept here. */
    TsRange selections[TS_N_SIDES];
    gint64 cursors[TS_N_SIDES];
    gboolean is_highlighting;
    gboolean is_replacing;
};

G_DEFINE_FINAL_TYPE(TsSession, ts_session, G_TYPE_OBJECT)

enum {
    TRACES,
    RANGE,
    SELECTION,
    PICK,
    CURSOR,
    FILTER,
    TOAST,
    REVEAL_ROW,
    N_SIGNALS
};

static guint signals[N_SIGNALS];

/* Returns whether a side's selection is another than before. */
static gboolean follow_selection(TsSession *self)
{
    gboolean has_changed = FALSE;
    for (TsSide side = 0; side < TS_N_SIDES; side++) {
        TsRange range;
        if (!ts_session_trace(self, side) || !ts_view_get_selection(self->view, side, &range) ||
            range.begin == range.end)
            range = (TsRange){0, 0};
        has_changed |= range.begin != self->selections[side].begin || range.end != self->selections[side].end;
        self->selections[side] = range;
    }
    return has_changed;
}

static void on_view_changed(TsSession *self, guint changes)
{
    if (self->is_replacing)
        return;
    if (changes & TS_CHANGED_TRACES) {
        follow_selection(self);
        self->cursors[TS_SIDE_A] = self->cursors[TS_SIDE_B] = TS_NO_TIME;
        g_signal_emit(self, signals[TRACES], 0);
        return;
    }
    if (changes & TS_CHANGED_RANGE)
        g_signal_emit(self, signals[RANGE], 0);
    if ((changes & TS_CHANGED_SELECTION) && !self->is_highlighting && follow_selection(self))
        g_signal_emit(self, signals[SELECTION], 0);
    if (changes & TS_CHANGED_PICK)
        g_signal_emit(self, signals[PICK], 0);
    if (changes & TS_CHANGED_FILTER)
        g_signal_emit(self, signals[FILTER], 0);
}

TsSession *ts_session_new(void)
{
    return g_object_new(TS_TYPE_SESSION, NULL);
}

TsView *ts_session_view(TsSession *self)
{
    return self->view;
}

guint ts_session_n_traces(TsSession *self)
{
    return ts_view_count_sides(self->view);
}

TsTrace *ts_session_trace(TsSession *self, guint side)
{
    return ts_view_get_trace(self->view, side);
}

void ts_session_set_traces(TsSession *self, TsTrace *a, TsTrace *b)
{
    self->is_replacing = TRUE;
    if (ts_session_trace(self, TS_SIDE_B))
        ts_view_set_trace(self->view, TS_SIDE_B, NULL);
    if (ts_session_trace(self, TS_SIDE_A) != a)
        ts_view_set_trace(self->view, TS_SIDE_A, a);
    if (b)
        ts_view_set_trace(self->view, TS_SIDE_B, b);
    self->is_replacing = FALSE;
    on_view_changed(self, TS_CHANGED_TRACES);
}

void ts_session_get_range(TsSession *self, guint side, gint64 *begin, gint64 *end)
{
    const TsRange range = ts_view_get_range(self->view, side);
    *begin = range.begin;
    *end = range.end;
}

void ts_session_set_range(TsSession *self, guint side, gint64 begin, gint64 end)
{
    ts_view_set_range(self->view, side, (TsRange){begin, end});
}

gboolean ts_session_get_selection(TsSession *self, guint side, gint64 *begin, gint64 *end)
{
    *begin = self->selections[side].begin;
    *end = self->selections[side].end;
    return *begin < *end;
}

/* The view is silent when the new selection is the highlight that it already has. */
static void select_range(TsSession *self, TsSide side, const TsRange *range)
{
    ts_view_set_selection(self->view, side, range);
    on_view_changed(self, TS_CHANGED_SELECTION);
}

void ts_session_set_selection(TsSession *self, guint side, gint64 begin, gint64 end)
{
    select_range(self, side, &(TsRange){begin, end});
}

void ts_session_clear_selection(TsSession *self)
{
    for (TsSide side = 0; side < ts_session_n_traces(self); side++)
        select_range(self, side, NULL);
}

guint ts_session_picked_task(TsSession *self, guint side)
{
    return ts_view_get_picked(self->view, side);
}

void ts_session_pick_task(TsSession *self, guint side, guint task)
{
    ts_view_pick(self->view, side, task);
}

gint64 ts_session_cursor(TsSession *self, guint side)
{
    return self->cursors[side];
}

void ts_session_set_cursor(TsSession *self, guint side, gint64 time)
{
    self->cursors[side] = time;
    if (ts_session_n_traces(self) == TS_N_SIDES && ts_view_get_linked(self->view)) {
        const gint64 offset = ts_view_get_offset(self->view);
        self->cursors[!side] = side == TS_SIDE_A ? time + offset : time - offset;
    }
    ts_session_set_selection(self, side, time, time);
    g_signal_emit(self, signals[CURSOR], 0);
}

void ts_session_show_target(TsSession *self, guint side, const TsTarget *target)
{
    self->is_highlighting = TRUE;
    g_autofree char *key = ts_view_reveal(self->view, side, target);
    self->is_highlighting = FALSE;
    if (key)
        g_signal_emit(self, signals[REVEAL_ROW], 0, side, key);
}

void ts_session_step_to(TsSession *self, guint side, const TsTarget *target)
{
    const TsRange range = {target->range.begin, target->range.end};
    const TsRange visible = ts_view_get_range(self->view, side);
    const gint64 middle = range.begin + (range.end - range.begin) / 2;
    const double share = (double)(range.end - range.begin) / (double)(visible.end - visible.begin);
    if (share > 0 && (share < MIN_VISIBLE_SHARE || share > 1))
        ts_view_frame(self->view, side, range);
    else if (range.begin < visible.begin || range.end > visible.end)
        ts_view_frame(self->view, side, (TsRange){middle, middle});

    self->is_highlighting = TRUE;
    ts_view_set_selection(self->view, side, &range);
    ts_view_pick(self->view, side, target->task);
    self->is_highlighting = FALSE;
}

void ts_session_toast(TsSession *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_signal_emit(self, signals[TOAST], 0, text);
}

static void ts_session_finalize(GObject *object)
{
    g_object_unref(TS_SESSION(object)->view);
    G_OBJECT_CLASS(ts_session_parent_class)->finalize(object);
}

static void ts_session_class_init(TsSessionClass *class)
{
    static const char *const changes[] = {
        [TRACES] = "traces-changed", [RANGE] = "range-changed",   [SELECTION] = "selection-changed",
        [PICK] = "pick-changed",     [CURSOR] = "cursor-changed", [FILTER] = "filter-changed",
    };
    G_OBJECT_CLASS(class)->finalize = ts_session_finalize;
    for (guint i = 0; i < G_N_ELEMENTS(changes); i++)
        signals[i] =
            g_signal_new(changes[i], TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    signals[TOAST] = g_signal_new("toast", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                  1, G_TYPE_STRING);
    signals[REVEAL_ROW] = g_signal_new("reveal-row", TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                       G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRING);
}

static void ts_session_init(TsSession *self)
{
    self->view = ts_view_new();
    self->cursors[TS_SIDE_A] = self->cursors[TS_SIDE_B] = TS_NO_TIME;
    g_signal_connect_object(self->view, "changed", G_CALLBACK(on_view_changed), self, G_CONNECT_SWAPPED);
}
