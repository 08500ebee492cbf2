#include "draw/arrows.h"

#include "draw/frame.h"
#include "draw/paint-text.h"
#include "view/view-private.h"

#include <math.h>

#define PIXELS_PER_ARROW 24
#define MOST_SCANNED 20000
#define HEAD_LENGTH 6.5

static const double dashes[] = {4, 3};

typedef struct {
    double x0, y0, x1, y1;
} Arrow;

typedef struct {
    TsPainter *painter;
    const TsFrame *frame;
    TsSide side;
    const TsSchedule *schedule;
    TsRange range;  /* the visible part of the emphasis, else all that is visible */
    guint task;     /* the only one that counts, or TS_NO_TASK */
    double *cpu_ys; /* NaN for a CPU that has no row */
    GArray *arrows;
    guint most;
} Arrows;

/* Low in the row, clear of the names in its boxes. */
static double anchor_of(const TsFrame *frame, const TsRow *row)
{
    return CLAMP(row->y - frame->scroll + ts_row_body(row).bottom - 3.5, -4000, frame->height + 4000);
}

static double *find_cpu_rows(const TsFrame *frame, TsSide side, guint n_cpus)
{
    double *ys = g_new(double, n_cpus + 1);
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        ys[cpu] = NAN;
    const TsRow *row;
    for (guint i = 0, found = 0; found < n_cpus && (row = ts_view_get_row(frame->view, frame->pane, i)); i++) {
        if (row->kind == TS_ROW_CPU && row->side == side) {
            ys[row->owner.cpu] = anchor_of(frame, row);
            found++;
        }
    }
    return ys;
}

static double cpu_y(const Arrows *all, guint cpu)
{
    return cpu < all->schedule->n_cpus ? all->cpu_ys[cpu] : NAN;
}

static void add_arrow(const Arrows *all, gint64 from, double from_y, gint64 to, guint to_cpu)
{
    const Arrow arrow = {ts_frame_x_of(all->frame, all->side, from), from_y,
                         ts_frame_x_of(all->frame, all->side, to), cpu_y(all, to_cpu)};
    TS_FOR_EACH (const Arrow, other, all->arrows)
        if (other->y0 == arrow.y0 && other->y1 == arrow.y1 &&
            fabs(other->x0 - arrow.x0) + fabs(other->x1 - arrow.x1) < HEAD_LENGTH)
            return;
    if (hypot(arrow.x1 - arrow.x0, arrow.y1 - arrow.y0) > 2 * HEAD_LENGTH)
        g_array_append_val(all->arrows, arrow);
}

static gboolean has_room(const Arrows *all)
{
    return all->arrows->len <= all->most;
}

static void find_wakeups(const Arrows *all)
{
    const guint first = ts_schedule_seek_wakeup(all->schedule, all->range.begin);
    const guint last = ts_schedule_seek_wakeup(all->schedule, all->range.end);
    for (guint i = first; i < last && last - first <= MOST_SCANNED && has_room(all); i++) {
        const TsWakeup *wakeup = &all->schedule->wakeups[i];
        if (all->task == TS_NO_TASK || wakeup->task == all->task)
            add_arrow(all, wakeup->time, cpu_y(all, wakeup->waker_cpu), wakeup->time + wakeup->latency,
                      wakeup->cpu);
    }
}

/* From the end of the run before, if span `run` of the task began with a migration. */
static void add_migration(const Arrows *all, const TsSpans *states, guint run)
{
    if (run == TS_NO_SPAN || !states->values[run].migrated)
        return;
    for (guint before = run; before-- > 0;) {
        if (ts_span_is_running(states->values[before])) {
            add_arrow(all, states->times[before + 1], cpu_y(all, states->values[before].ref),
                      states->times[run], states->values[run].ref);
            return;
        }
    }
}

/* `spans` is the task's track, or a CPU's if no task is picked. */
static void find_migrations(const Arrows *all, const TsSpans *spans, guint most_scanned)
{
    const guint first = ts_spans_seek(spans, all->range.begin);
    const guint last = MIN(ts_spans_seek(spans, all->range.end) + 1, spans->n);
    if (last - first > most_scanned)
        g_array_set_size(all->arrows, all->most + 1);
    for (guint i = first; i < last && has_room(all); i++) {
        const TsSpanValue value = spans->values[i];
        if (!ts_span_is_running(value) || spans->times[i] < all->range.begin)
            continue;
        if (all->task != TS_NO_TASK) {
            add_migration(all, spans, i);
        } else if (value.ref < all->schedule->n_tasks) {
            const TsSpans *states = &all->schedule->tasks[value.ref]->states;
            add_migration(all, states, ts_spans_at(states, spans->times[i]));
        }
    }
}

static void find_links(const Arrows *all)
{
    const TsRow *row;
    for (guint index = TS_NO_ROW; (row = ts_frame_next_row(all->frame, &index));) {
        const TsLane *lane = row->side == all->side ? ts_row_loaded_lane(row) : NULL;
        if (!lane || lane->kind != TS_LANE_INSTANTS || !lane->instants)
            continue;
        const guint first = ts_instants_seek(lane->instants, all->range.begin);
        const guint last = MIN(ts_instants_seek(lane->instants, all->range.end), first + MOST_SCANNED);
        for (guint i = first; i < last && has_room(all); i++) {
            const TsInstant *instant = &lane->instants->items[i];
            if (instant->link_cpu != TS_NO_LINK)
                add_arrow(all, instant->time, anchor_of(all->frame, row), instant->time, instant->link_cpu);
        }
    }
}

static cairo_rectangle_t bounds_of(const Arrow *arrow)
{
    return (cairo_rectangle_t){
        fmin(arrow->x0, arrow->x1) - HEAD_LENGTH, fmin(arrow->y0, arrow->y1) - HEAD_LENGTH,
        fabs(arrow->x1 - arrow->x0) + 2 * HEAD_LENGTH, fabs(arrow->y1 - arrow->y0) + 2 * HEAD_LENGTH};
}

static void paint_found(const Arrows *all, cairo_t *cr, TsColour colour, TsMark mark)
{
    const gboolean is_dashed = mark == TS_MARK_MIGRATION;
    ts_set_colour(cr, colour, 0.85);
    cairo_set_line_width(cr, 1.2);
    cairo_set_dash(cr, dashes, is_dashed ? G_N_ELEMENTS(dashes) : 0, 0);
    for (guint i = 0; has_room(all) && i < all->arrows->len; i++) {
        const Arrow *arrow = &g_array_index(all->arrows, Arrow, i);
        const double angle = atan2(arrow->y1 - arrow->y0, arrow->x1 - arrow->x0);
        if (fmax(arrow->y0, arrow->y1) < 0 || fmin(arrow->y0, arrow->y1) > all->frame->height)
            continue;
        ts_frame_note_mark(all->frame, mark, colour);
        cairo_save(cr);
        ts_clip_around_labels(all->painter, cr, bounds_of(arrow));
        cairo_move_to(cr, arrow->x1 - cos(angle) * 4, arrow->y1 - sin(angle) * 4);
        cairo_line_to(cr, arrow->x0, arrow->y0);
        cairo_stroke(cr);
        cairo_arc(cr, arrow->x0, arrow->y0, 2, 0, 2 * G_PI);
        cairo_move_to(cr, arrow->x1, arrow->y1);
        cairo_line_to(cr, arrow->x1 - HEAD_LENGTH * cos(angle - 0.45),
                      arrow->y1 - HEAD_LENGTH * sin(angle - 0.45));
        cairo_line_to(cr, arrow->x1 - HEAD_LENGTH * cos(angle + 0.45),
                      arrow->y1 - HEAD_LENGTH * sin(angle + 0.45));
        cairo_fill(cr);
        cairo_restore(cr);
    }
    cairo_set_dash(cr, NULL, 0, 0);
    g_array_set_size(all->arrows, 0);
}

void ts_paint_time_line(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsMark mark, double x)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const TsColour colour = mark == TS_MARK_MARKER      ? theme->marker
                            : mark == TS_MARK_HIGHLIGHT ? theme->dim_text
                                                        : theme->accent;
    if (x < frame->label_width || x > frame->width)
        return;
    cairo_save(cr);
    ts_clip_around_labels(painter, cr, (cairo_rectangle_t){x, 0, 1, frame->height});
    cairo_move_to(cr, x + 0.5, 0);
    cairo_rel_line_to(cr, 0, frame->height);
    ts_set_colour(cr, colour, 1);
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, dashes, mark == TS_MARK_HIGHLIGHT ? G_N_ELEMENTS(dashes) : 0, 0);
    cairo_stroke(cr);
    ts_frame_note_mark(frame, mark, colour);
    cairo_restore(cr);
}

void ts_paint_arrows(TsPainter *painter, cairo_t *cr, const TsFrame *frame, TsSide side)
{
    const TsTheme *theme = ts_painter_theme(painter);
    const TsViewSide *state = &frame->view->sides[side];
    const TsSchedule *schedule = ts_trace_schedule(state->trace);
    TsRange shaded;
    const gboolean is_shaded = ts_view_get_emphasis(frame->view, side, &shaded) && shaded.end > shaded.begin;
    g_autofree double *cpu_ys = find_cpu_rows(frame, side, schedule->n_cpus);
    g_autoptr(GArray) arrows = TS_ARRAY_OF(Arrow);
    Arrows all = {painter,  frame,        side,
                  schedule, state->range, ts_side_singled_out(state),
                  cpu_ys,   arrows,       ts_frame_plot_width(frame) / PIXELS_PER_ARROW};
    if (is_shaded)
        all.range = (TsRange){MAX(all.range.begin, shaded.begin), MIN(all.range.end, shaded.end)};
    if (all.range.end <= all.range.begin)
        return;
    find_links(&all);
    paint_found(&all, cr, theme->series[2], TS_MARK_LINK);
    /* A task that only the other trace has is picked, and the arrows of all would only be in the way. */
    const gboolean lacks_picked = ts_view_is_coupled(frame->view) && state->picked == TS_NO_TASK &&
                                  frame->view->sides[ts_other_side(side)].picked != TS_NO_TASK;
    if (lacks_picked || (!is_shaded && all.task == TS_NO_TASK))
        return;
    find_wakeups(&all);
    paint_found(&all, cr, theme->text, TS_MARK_WAKEUP);
    if (all.task != TS_NO_TASK)
        find_migrations(&all, &schedule->tasks[all.task]->states, MOST_SCANNED);
    for (guint cpu = 0; all.task == TS_NO_TASK && cpu < schedule->n_cpus; cpu++)
        find_migrations(&all, &schedule->cpus[cpu], MOST_SCANNED / 4 / schedule->n_cpus + 100);
    paint_found(&all, cr, theme->marker, TS_MARK_MIGRATION);
}
