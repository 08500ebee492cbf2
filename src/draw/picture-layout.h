/* Where the parts of a picture go: it chooses the rows, and fits them and their labels to the size. */
#pragma once

#include "draw/paint-timeline.h"
#include "draw/picture.h"

#define TS_PICTURE_MARGIN 12
#define TS_LARGEST_PICTURE_SIDE 32767

typedef struct {
    TsSheetSize size;
    int margin;       /* at the right */
    int title_height; /* or 0 */

    /* Of a timeline. */
    int left_cut; /* how much of the frames, where the window has its expanders, lies off the left edge */
    int overview_height;  /* or 0 */
    int second_pane_left; /* 0 unless the panes are side by side */
    TsFrame panes[TS_N_SIDES];
    TsFrame legend_frame;
    GArray *legend; /* TsLegendGroup; the caller's to free */
} TsPictureLayout;

/* Both fail for whatever would keep the picture from being drawn. This one changes the view's rows. */
gboolean ts_lay_out_timeline(TsView *view, TsPainter *painter, const TsPictureOptions *options,
                             TsPictureLayout *layout, GCancellable *cancellable, GError **error);
gboolean ts_lay_out_charts(int natural_height, const TsPictureOptions *options, TsPictureLayout *layout,
                           GError **error);

/* With the width, height and scale that a size in print has, or the usual ones in place of 0. */
TsPictureOptions ts_complete_picture_options(const TsPictureOptions *options, int usual_width);
