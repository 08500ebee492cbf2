/* What a picture is painted on, and the bytes of its file. They depend on nothing but what was painted. */
#pragma once

#include <cairo.h>
#include <glib.h>

#define TS_POINTS_PER_MM (72 / 25.4)

typedef enum {
    TS_PICTURE_PNG,
    TS_PICTURE_SVG,
    TS_PICTURE_PDF,
} TsPictureFormat;

typedef struct {
    int width; /* in the painters' logical pixels */
    int height;
    double scale;       /* an image's pixels to each of those; a vector file has the same detail */
    double millimetres; /* the width in print, or 0 if it has no physical size */
} TsSheetSize;

typedef struct {
    TsPictureFormat format;
    TsSheetSize size;
    cairo_t *cr;
    GString *bytes;
} TsSheet;

TsSheet ts_sheet_new(TsPictureFormat format, TsSheetSize size);
void ts_sheet_clear(TsSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TsSheet, ts_sheet_clear)

/* Whether all has gone well so far. */
gboolean ts_sheet_check(const TsSheet *sheet, GError **error);

/* Ends the painting, and leaves the file in `bytes`. */
gboolean ts_sheet_finish(TsSheet *sheet, GError **error);
