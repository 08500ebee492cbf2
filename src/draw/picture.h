/* A finished picture of a view or of charts, for a file, a preview or the clipboard. Make it on the view's
 * thread, which is quick; then one worker may have it, as the other calls load lanes and are slow. */
#pragma once

#include "base/saving.h"
#include "draw/sheet.h"
#include "draw/theme.h"
#include "view/view.h"

/* By TsPictureFormat: ".png". */
extern const char *const ts_picture_suffixes[];

/* But for the first, each has a width in print at which the smallest type can be read. */
typedef enum {
    TS_SIZE_PIXELS,
    TS_SIZE_COLUMN,
    TS_SIZE_TWO_COLUMNS,
    TS_SIZE_SLIDE,
} TsPictureSize;

typedef struct {
    TsPictureSize size; /* the next three count only for TS_SIZE_PIXELS */
    int width;          /* 0: the usual for a timeline or for charts */
    int height;         /* 0: as much as it needs. Else rows or charts are stretched or squeezed to fit */
    double scale;       /* image pixels to each of the above; 0: 1 */
    gboolean is_dark;
    const char *title; /* NULL: the traces' names; "": none */
    const char *lanes; /* as for ts_view_choose_rows(); NULL: the view's rows */
} TsPictureOptions;

typedef struct TsPicture TsPicture;

/* Copies the view and the options. For another range than the visible one, pass a changed ts_view_copy(). */
TsPicture *ts_picture_new_timeline(TsView *view, const TsPictureOptions *options);

/* Takes a reference to the array of TsChart, which go one below the other. */
TsPicture *ts_picture_new_charts(GPtrArray *charts, const TsPictureOptions *options);
void ts_picture_free(TsPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPicture, ts_picture_free)

/* Closes the lists of tasks and cgroups unless they were opened on purpose, and loads the rows that are left,
 * which are those of a picture. FALSE if cancelled. */
gboolean ts_picture_load_rows(TsView *view, GCancellable *cancellable);

/* Fails for whatever would keep it from being drawn. */
gboolean ts_picture_measure(TsPicture *picture, TsSheetSize *size, GCancellable *cancellable, GError **error);

/* An opaque CAIRO_FORMAT_ARGB32 image (GDK_MEMORY_DEFAULT). Free with cairo_surface_destroy(). */
cairo_surface_t *ts_picture_render(TsPicture *picture, GCancellable *cancellable, GError **error);

/* The same at a smaller scale, if it would be more than `side` pixels wide or high. */
cairo_surface_t *ts_picture_render_within(TsPicture *picture, int side, GCancellable *cancellable,
                                          GError **error);

/* By the end of the name; a stream with no such name takes PNG. An error lists the endings that we know. */
gboolean ts_picture_format_of(const char *path, TsPictureFormat *format, GError **error);

/* As ts_save() does. */
gboolean ts_picture_save(TsPicture *picture, TsPictureFormat format, const TsDestination *destination,
                         GCancellable *cancellable, GError **error);
