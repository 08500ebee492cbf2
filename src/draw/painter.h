/* A theme, a font and scratch memory: what every painting call needs. One thread uses a painter at a time.
 *
 * Sizes are logical pixels. On an image surface (give it a device scale for HiDPI) lanes are written straight
 * into the pixels, several times faster than through a recording surface such as gtk_snapshot_append_cairo()'s.
 */
#pragma once

#include "draw/theme.h"

typedef struct TsPainter TsPainter;

/* `font_family` may be NULL. */
TsPainter *ts_painter_new(const TsTheme *theme, const char *font_family);

/* Its letters are not moved to whole pixels, so a line is as wide as in any program that shows the file.
 * Compact type is all nearly as small as the smallest, for a picture that is scaled to make that readable. */
TsPainter *ts_painter_new_for_picture(const TsTheme *theme, gboolean is_compact);
void ts_painter_free(TsPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPainter, ts_painter_free)

const TsTheme *ts_painter_theme(const TsPainter *painter);
