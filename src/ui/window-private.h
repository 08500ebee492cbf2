#pragma once

#include "ui/feedback.h"
#include "ui/loading-page.h"
#include "ui/record/recording-bar.h"
#include "ui/window.h"

struct _TsWindow {
    AdwApplicationWindow parent;
    TsView *view;
    gboolean use_cache;
    GCancellable *opening; /* NULL unless traces are loading */
    GCancellable *copying;
    AdwToast *toast; /* weak */
    TsTimeline *timeline;
    GtkWidget *split; /* the timeline and the details */
    GtkWidget *panel;
    TsRecordingBar *recording_bar;

    AdwWindowTitle *title;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    TsLoadingPage *loading_page;
    AdwBin *record_place;
    GtkWidget *trace_tools;
    GtkWidget *view_tools;
    GtkMenuButton *legend;
    GtkPaned *paned;
    GtkRevealer *sidebar;
    GtkBox *lanes;
    GtkWidget *drop_zones;
    GtkWidget *open_zone;
    GtkWidget *compare_zone;
    GtkWidget *search;
};

/* Shows the page, title and actions that fit what is open or loading. */
void ts_window_update(TsWindow *self);
void ts_window_show_error(TsWindow *self, const char *heading, const GError *error);

void ts_window_cancel_opening(TsWindow *self);
void ts_window_add_file_actions(TsWindow *self);
void ts_window_add_run_actions(TsWindow *self);
void ts_window_add_record_actions(TsWindow *self);

/* Opens another of a side's runs in place of its trace. */
void ts_window_show_run(TsWindow *self, TsSide side, guint run);
void ts_window_accept_drops(TsWindow *self);
