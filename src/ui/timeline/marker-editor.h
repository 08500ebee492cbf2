/* A popover to write a marker's note or to remove the marker. */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

#define TS_TYPE_MARKER_EDITOR (ts_marker_editor_get_type())
G_DECLARE_FINAL_TYPE(TsMarkerEditor, ts_marker_editor, TS, MARKER_EDITOR, GtkPopover)

/* Pops up. `view` must outlast the editor. */
void ts_marker_editor_edit(TsMarkerEditor *self, TsView *view, TsSide side, guint index);
