/* A finished picture of a view or of charts, for a file, a preview or the clipboard. Make it on the view's
 * thread, which is quick; then one worker may have it, as the other calls load lanes and are slow. */
#pragma once

#include "base/saving.h"
#include "draw/theme.h"
#include "view/view.h"

#define TS_TIMELINE_PICTURE_WIDTH 1600
#define TS_CHART_PICTURE_WIDTH 800

typedef enum {
    TS_PICTURE_PNG,
    TS_PICTURE_SVG,
    TS_PICTURE_PDF,
} TsPictureFormat;

/* By TsPictureFormat: ".png". */
extern const char *const ts_picture_suffixes[];

typedef struct {
    int width;    /* 0: one of the above */
    int height;   /* 0: as much as it needs. Else rows or charts are stretched or squeezed to fit */
    double scale; /* image pixels to each of the above; 0: 1 */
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

/* Before scaling. */
gboolean ts_picture_measure(TsPicture *picture, int *width, int *height, GCancellable *cancellable,
                            GError **error);

/* An opaque CAIRO_FORMAT_ARGB32 image (GDK_MEMORY_DEFAULT). Free with cairo_surface_destroy(). */
cairo_surface_t *ts_picture_render(TsPicture *picture, GCancellable *cancellable, GError **error);

/* By the end of the name; a stream with no such name takes PNG. An error lists the endings that we know. */
gboolean ts_picture_format_of(const char *path, TsPictureFormat *format, GError **error);

/* As ts_save() does. */
gboolean ts_picture_save(TsPicture *picture, TsPictureFormat format, const TsDestination *destination,
                         GCancellable *cancellable, GError **error);
