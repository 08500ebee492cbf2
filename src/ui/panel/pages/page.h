/* A page of the panel. It works only while it is in sight: changes mark it as stale, and it refreshes when it
 * is next shown. Its "busy" property tells whether it is working. */
#pragma once

#include "query/query.h"
#include "ui/panel/work.h"
#include "ui/session.h"

#include <adwaita.h>

#define TS_TYPE_PAGE (ts_page_get_type())
G_DECLARE_DERIVABLE_TYPE(TsPage, ts_page, TS, PAGE, AdwBin)

struct _TsPageClass {
    AdwBinClass parent_class;
    /* Starts making the content, usually with ts_page_start(). */
    void (*refresh)(TsPage *self);
    gboolean follows_selection;
    gboolean shows_both_sides;
};

/* A page lasts only as long as the session's traces stay the same. */
gpointer ts_page_new(GType type, TsSession *session);

TsSession *ts_page_session(gpointer page);
guint ts_page_side(gpointer page);
void ts_page_set_side(TsPage *self, guint side);

/* Of the page's side. */
TsTrace *ts_page_trace(gpointer page);

/* ts_view_list_inputs() for the page that `widget` lies in; NULL if it lies in none. */
GStrv ts_page_list_inputs(GtkWidget *widget);

/* The selection on that side, or else its whole trace. */
TsQuery *ts_page_new_query(gpointer page, guint side);

/* Calls a method of the page on a signal of its session. */
void ts_page_watch(gpointer page, const char *signal, GCallback method);

/* Cancels its work, and has it refreshed as soon as it is in sight. */
void ts_page_invalidate(gpointer page);

/* As ts_work_start(). If the page goes out of sight meanwhile, the work is cancelled and the page is stale. */
void ts_page_start(gpointer page, const TsWorkType *type, gpointer data);
gboolean ts_page_is_busy(TsPage *self);
