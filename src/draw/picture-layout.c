#include "draw/picture-layout.h"

#include "base/error.h"
#include "draw/frame.h"
#include "draw/paint-legend.h"
#include "draw/paint-text.h"
#include "view/view-private.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define SMALLEST_SIDE 100
#define MOST_FITTINGS 5
#define MOST_NAMES 12
#define MOST_PRINTED_NAMES 8

/* Of a label in print: the room for a title or a curve's key, and for the usage or axis beside it. */
#define SHORTEST_TITLE 56
#define SIGNALS_KEY_WIDTH 90
#define FIGURES_WIDTH 50

/* In print, a row is this share of its height on a screen if there is room, and on a slide at most that. */
#define PRINTED_ROW_SHARE 0.75
#define LARGEST_ROW_SHARE 2.0

/* The smallest type is 10 of these pixels high, which makes 7 pt on paper and 12 pt on a slide. The height is a
 * page's, which a figure need not fill, or the slide's. */
static const TsSheetSize printed_sizes[] = {
    [TS_SIZE_COLUMN] = {.width = 344, .height = 920, .scale = 4, .millimetres = 85},
    [TS_SIZE_TWO_COLUMNS] = {.width = 720, .height = 920, .scale = 4, .millimetres = 178},
    [TS_SIZE_SLIDE] = {.width = 800, .height = 450, .scale = 2.4, .millimetres = 960 / TS_POINTS_PER_MM},
};

typedef struct {
    TsView *view; /* NULL for charts */
    TsPainter *painter;
    TsPictureOptions options;
    int label_width;
    GArray *legend;
    int height;
} Draft;

TsPictureOptions ts_complete_picture_options(const TsPictureOptions *options, int usual_width)
{
    TsPictureOptions complete = *options;
    if (options->size == TS_SIZE_PIXELS) {
        complete.width = options->width ? options->width : usual_width;
        complete.scale = options->scale ? options->scale : 1;
    } else {
        complete.width = printed_sizes[options->size].width;
        complete.height = 0;
        complete.scale = printed_sizes[options->size].scale;
    }
    return complete;
}

static gboolean is_printed(const Draft *draft)
{
    return draft->options.size != TS_SIZE_PIXELS;
}

/* A paper has margins of its own, so a figure's labels and plot reach its edges. */
static gboolean is_for_paper(const Draft *draft)
{
    return is_printed(draft) && draft->options.size != TS_SIZE_SLIDE;
}

static int right_margin(const Draft *draft)
{
    return is_for_paper(draft) ? 3 : TS_PICTURE_MARGIN;
}

static int left_cut(const Draft *draft)
{
    return is_printed(draft) ? TS_EXPANDER_WIDTH - right_margin(draft) : 0;
}

static int title_height(const Draft *draft)
{
    const gboolean has_title = draft->options.title ? *draft->options.title != '\0' : draft->view != NULL;
    return !has_title ? 0 : is_for_paper(draft) ? 20 : is_printed(draft) ? 28 : 44;
}

static gboolean is_side_by_side(const Draft *draft)
{
    return ts_view_count_panes(draft->view) > 1 &&
           ts_view_get_arrangement(draft->view) == TS_ARRANGE_SIDE_BY_SIDE;
}

/* Side by side. Where the margins are too thin to part the panes, they get a gap. */
static int second_pane_left(const Draft *draft)
{
    return draft->options.width / 2 + (is_for_paper(draft) ? TS_PICTURE_MARGIN / 2 : 0);
}

static TsFrame frame_of(const Draft *draft, guint pane, gboolean is_half)
{
    const int width = is_half ? draft->options.width - second_pane_left(draft) : draft->options.width;
    return (TsFrame){.view = draft->view,
                     .pane = pane,
                     .width = left_cut(draft) + width - right_margin(draft),
                     .label_width = draft->label_width,
                     .height = ts_view_get_height(draft->view, pane),
                     .is_still = TRUE,
                     .is_compact = is_printed(draft)};
}

static gboolean is_signals(const TsRow *row)
{
    return row->kind == TS_ROW_LANE && ts_lane_is_signals(row->lane);
}

/* In print, no wider than the titles need beside their figures. */
static int choose_label_width(const Draft *draft)
{
    const int width = frame_of(draft, 0, is_side_by_side(draft)).width;
    if (!is_printed(draft))
        return MIN(TS_LABEL_WIDTH, width / 3);
    const int side_tag = ts_view_count_sides(draft->view) > ts_view_count_panes(draft->view) ? 19 : 0;
    double widest = 0;
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(draft->view); pane++) {
        for (guint i = 0; (row = ts_view_get_row(draft->view, pane, i)); i++) {
            const double title = ts_measure_text(draft->painter, row->title,
                                                 row->kind == TS_ROW_LANE ? TS_FONT_SMALL : TS_FONT_BOLD);
            widest = fmax(widest, ts_row_is_heading(row) ? 0 : row->depth * TS_INDENT + title);
            widest = fmax(widest, is_signals(row) ? SIGNALS_KEY_WIDTH : 0);
        }
    }
    const int wanted = TS_EXPANDER_WIDTH + side_tag + (int)MAX(widest, SHORTEST_TITLE) + FIGURES_WIDTH;
    return MIN(wanted, MIN(TS_LABEL_WIDTH, width * 2 / 5));
}

/* It says where a part lies in the whole, and which of two traces a pane holds. */
static int overview_height(const Draft *draft)
{
    TsView *view = draft->view;
    const gboolean is_part = ts_range_length(ts_view_get_range(view, TS_SIDE_A)) <
                             ts_range_length(ts_view_get_bounds(view, TS_SIDE_A));
    return is_part || ts_view_count_sides(view) > 1 ? TS_OVERVIEW_HEIGHT : 0;
}

static int rows_height(const Draft *draft)
{
    const int first = ts_view_get_height(draft->view, 0);
    const int second = ts_view_get_height(draft->view, 1);
    return is_side_by_side(draft) ? MAX(first, second) : first + second;
}

/* Renews the legend, and returns the height of all but the rows. */
static int measure_surroundings(Draft *draft)
{
    const guint n_panes = ts_view_count_panes(draft->view);
    const gboolean is_split = is_side_by_side(draft);
    const TsFrame frames[] = {frame_of(draft, 0, is_split), frame_of(draft, 1, is_split)};
    const TsFrame whole = frame_of(draft, 0, FALSE);
    g_clear_pointer(&draft->legend, g_array_unref);
    draft->legend = ts_legend_collect(draft->painter, frames, n_panes, draft->options.scale,
                                      is_printed(draft) ? MOST_PRINTED_NAMES : MOST_NAMES);
    return title_height(draft) +
           (is_split ? 1 : (int)n_panes) * (overview_height(draft) + TS_RULER_HEIGHT + 1) +
           ts_paint_legend(draft->painter, NULL, &whole, draft->legend);
}

/* In print, a row keeps the room that its label's lines need. */
static int stretched_height(const Draft *draft, const TsRow *row, double factor)
{
    const gboolean has_two_lines = row->kind == TS_ROW_PATH || (row->kind == TS_ROW_LANE && row->lane->curves);
    const gboolean has_depths = row->kind == TS_ROW_LANE && row->lane->slices;
    const int readable = is_signals(row) ? 120 : has_two_lines ? 32 : has_depths ? 24 : 12;
    const int least = is_printed(draft) ? MIN(readable, row->height) : TS_MIN_ROW_HEIGHT;
    return (int)CLAMP(row->height * factor, least, TS_LARGEST_PICTURE_SIDE);
}

static int stretched_rows_height(const Draft *draft, double factor)
{
    int heights[TS_N_SIDES] = {0};
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(draft->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(draft->view, pane, i)); i++)
            heights[pane] += stretched_height(draft, row, factor);
    return is_side_by_side(draft) ? MAX(heights[0], heights[1]) : heights[0] + heights[1];
}

/* By `factor`, or by as much less as brings them within `room`, which their least heights must fit. */
static void stretch_rows(const Draft *draft, double factor, int room)
{
    while (stretched_rows_height(draft, factor) > room)
        factor *= 0.99;
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(draft->view); pane++)
        for (guint i = 0; (row = ts_view_get_row(draft->view, pane, i)); i++)
            ts_row_settings_edit(draft->view->settings, row->key)->height =
                stretched_height(draft, row, factor);
    ts_view_emit(draft->view, TS_CHANGED_ROWS);
}

static gboolean check_side(const Draft *draft, int side, GError **error)
{
    const double pixels = ceil(side * draft->options.scale);
    if (pixels <= TS_LARGEST_PICTURE_SIDE && side <= TS_LARGEST_PICTURE_SIDE)
        return TRUE;
    return ts_fail(error, TS_ERROR_OUTPUT,
                   _("The picture would be %.0f pixels on one side, and Cairo's limit is %d. Choose a smaller "
                     "size or scale, or fewer lanes"),
                   MAX(pixels, side), TS_LARGEST_PICTURE_SIDE);
}

gboolean ts_picture_load_rows(TsView *view, GCancellable *cancellable)
{
    if (!view->search && ts_row_settings_get(view->settings, TS_TASKS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_TASKS_KEY, TRUE);
    if (!view->search && ts_row_settings_get(view->settings, TS_CGROUPS_KEY)->expanded != TS_CHOICE_YES)
        ts_view_set_hidden(view, TS_CGROUPS_KEY, TRUE);
    return ts_view_load(view, cancellable);
}

/* The height that the picture must have, or 0. */
static int wanted_height(const Draft *draft)
{
    return draft->options.size == TS_SIZE_SLIDE ? printed_sizes[TS_SIZE_SLIDE].height : draft->options.height;
}

/* Or 0. */
static int greatest_height(const Draft *draft)
{
    return is_printed(draft) ? printed_sizes[draft->options.size].height : draft->options.height;
}

static gboolean refuse_height(const Draft *draft, GError **error)
{
    if (is_for_paper(draft))
        return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit on a page. Choose fewer"));
    if (is_printed(draft))
        return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit on a slide. Choose fewer"));
    return ts_fail(error, TS_ERROR_USAGE, _("These lanes do not fit in a height of %d pixels"),
                   draft->options.height);
}

/* Settles the heights of the rows and of the whole. FALSE if they cannot fit. */
static gboolean fit_rows(Draft *draft)
{
    const int greatest = greatest_height(draft);
    if (greatest && stretched_rows_height(draft, 0) > greatest)
        return FALSE;
    draft->label_width = choose_label_width(draft);
    int fixed = measure_surroundings(draft);
    const double factor = is_for_paper(draft) ? PRINTED_ROW_SHARE
                          : is_printed(draft) ? LARGEST_ROW_SHARE
                                              : (double)(greatest - fixed) / MAX(rows_height(draft), 1);
    /* A row of another height may show other things, which changes the legend's height in turn. */
    for (int round = 0; greatest && (round == 0 || fixed + rows_height(draft) > greatest); round++) {
        if (round == MOST_FITTINGS || stretched_rows_height(draft, 0) > greatest - fixed)
            return FALSE;
        stretch_rows(draft, round == 0 ? factor : 1, greatest - fixed);
        fixed = measure_surroundings(draft);
    }
    draft->height = MAX(wanted_height(draft), fixed + rows_height(draft));
    return TRUE;
}

/* Those that are open only because they start so. */
static void close_cpus(TsView *view)
{
    const TsRow *row;
    for (guint pane = 0; pane < ts_view_count_panes(view); pane++)
        for (guint i = 0; (row = ts_view_get_row(view, pane, i)); i++)
            if (row->kind == TS_ROW_CPU &&
                ts_row_settings_get(view->settings, row->key)->expanded == TS_CHOICE_UNSET)
                ts_row_settings_edit(view->settings, row->key)->expanded = TS_CHOICE_NO;
    ts_view_emit(view, TS_CHANGED_ROWS);
}

static gboolean measure_timeline(Draft *draft, GCancellable *cancellable, GError **error)
{
    TsView *view = draft->view;
    if (draft->options.lanes && !ts_view_choose_rows(view, draft->options.lanes, error))
        return FALSE;
    if (!ts_picture_load_rows(view, cancellable))
        return !g_cancellable_set_error_if_cancelled(cancellable, error);
    if (draft->options.lanes && rows_height(draft) == 0)
        return ts_fail(error, TS_ERROR_USAGE, _("There is nothing to draw. Choose a CPU or a task"));
    if (!greatest_height(draft) && !check_side(draft, rows_height(draft), error))
        return FALSE;
    if (fit_rows(draft))
        return TRUE;
    if (!is_printed(draft) || draft->options.lanes)
        return refuse_height(draft, error);
    close_cpus(view);
    return fit_rows(draft) || refuse_height(draft, error);
}

static gboolean check_options(const Draft *draft, GError **error)
{
    const TsPictureOptions *options = &draft->options;
    if (options->width < SMALLEST_SIDE || (options->height && options->height < SMALLEST_SIDE))
        return ts_fail(error, TS_ERROR_USAGE, _("A picture needs at least %d pixels on each side"),
                       SMALLEST_SIDE);
    if (!(options->scale >= 0.05))
        return ts_fail(error, TS_ERROR_USAGE, _("The scale must be at least 0.05"));
    return check_side(draft, MAX(options->width, options->height), error);
}

static TsPictureLayout lay_out_sheet(const Draft *draft)
{
    return (TsPictureLayout){.size = {draft->options.width, draft->height, draft->options.scale,
                                      printed_sizes[draft->options.size].millimetres},
                             .margin = right_margin(draft),
                             .title_height = title_height(draft)};
}

gboolean ts_lay_out_timeline(TsView *view, TsPainter *painter, const TsPictureOptions *options,
                             TsPictureLayout *layout, GCancellable *cancellable, GError **error)
{
    Draft draft = {.view = view, .painter = painter, .options = *options};
    /* Half a column would hold little but labels. */
    if (options->size == TS_SIZE_COLUMN && is_side_by_side(&draft))
        ts_view_set_arrangement(view, TS_ARRANGE_STACKED);
    if (!check_options(&draft, error) || !measure_timeline(&draft, cancellable, error) ||
        !check_side(&draft, draft.height, error)) {
        g_clear_pointer(&draft.legend, g_array_unref);
        return FALSE;
    }
    *layout = lay_out_sheet(&draft);
    layout->left_cut = left_cut(&draft);
    layout->overview_height = overview_height(&draft);
    layout->second_pane_left = is_side_by_side(&draft) ? second_pane_left(&draft) : 0;
    for (guint pane = 0; pane < TS_N_SIDES; pane++)
        layout->panes[pane] = frame_of(&draft, pane, is_side_by_side(&draft));
    layout->legend_frame = frame_of(&draft, 0, FALSE);
    layout->legend = draft.legend;
    return TRUE;
}

gboolean ts_lay_out_charts(int natural_height, const TsPictureOptions *options, TsPictureLayout *layout,
                           GError **error)
{
    Draft draft = {.options = *options};
    draft.height = wanted_height(&draft) ? wanted_height(&draft) : title_height(&draft) + natural_height;
    if (is_for_paper(&draft))
        draft.height = MIN(draft.height, greatest_height(&draft));
    if (!check_options(&draft, error) || !check_side(&draft, draft.height, error))
        return FALSE;
    *layout = lay_out_sheet(&draft);
    return TRUE;
}
