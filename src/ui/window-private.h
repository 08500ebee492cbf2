#pragma once

#include "ui/bars/warning-bar.h"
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
    TsTrace *traces[TS_N_SIDES]; /* the view's */
    gboolean is_preparing;       /* the traces have loaded, but the loading page still shows */
    gboolean awaits_picture;
    guint picture_timer; /* while the next frame is the first picture */
    guint tidying_timer;
    GCancellable *ending_loans;
    struct {
        GError *error; /* NULL unless a trace's file has changed under it */
        TsSide side;
        guint source;
    } change;
    TsWarningBar *failure_bar;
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

void ts_window_supervise(TsWindow *self);
void ts_window_stop_supervising(TsWindow *self);

/* For the view's new traces. Other work waits until they have been drawn. */
void ts_window_prepare_picture(TsWindow *self);

/* Lets the work begin whose turn has come. */
void ts_window_admit_work(TsWindow *self);

/* Has the records of the view's traces copied, in place of any that were being copied. */
void ts_window_end_loans(TsWindow *self);
void ts_window_forget_loans(TsWindow *self);

/* Whether what has been read of the traces so far may be shown. If not, the trace is about to be closed. */
gboolean ts_window_check_loans(TsWindow *self);
