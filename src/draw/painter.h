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
void ts_painter_free(TsPainter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPainter, ts_painter_free)

const TsTheme *ts_painter_theme(const TsPainter *painter);
