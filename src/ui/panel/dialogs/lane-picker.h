/* Check boxes for the kinds of lane, the CPUs and the tasks that a picture shows. It emits "changed". */
#pragma once

#include "view/view.h"

#include <gtk/gtk.h>

#define TS_TYPE_LANE_PICKER (ts_lane_picker_get_type())
G_DECLARE_FINAL_TYPE(TsLanePicker, ts_lane_picker, TS, LANE_PICKER, GtkBox)

/* Call it once. `list` is an earlier result of ts_lane_picker_dup_list(), or "" for the view's own rows. */
void ts_lane_picker_set_view(TsLanePicker *self, TsView *view, const char *list);

/* A task's kinds of lane are known only once it has been drawn, so call this after each picture. */
void ts_lane_picker_find_new_kinds(TsLanePicker *self);

/* For ts_view_choose_rows(); NULL for the view's own rows. Free with g_free(). */
char *ts_lane_picker_dup_list(TsLanePicker *self);
