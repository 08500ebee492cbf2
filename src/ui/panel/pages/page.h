/* A page of the panel. It works only while it is in sight: changes mark it as stale, and it refreshes when it
 * is next shown. It activates "panel.update-status" when it starts or stops being busy. */
#pragma once

#include "base/work.h"
#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_PAGE (ts_page_get_type())
G_DECLARE_DERIVABLE_TYPE(TsPage, ts_page, TS, PAGE, AdwBin)

struct _TsPageClass {
    AdwBinClass parent_class;
    /* Once, when the page has its view. May be NULL. */
    void (*set_up)(TsPage *self);
    /* Starts making the content, usually with ts_page_start(). */
    void (*refresh)(TsPage *self);
    /* `is_own` if the page was the change's origin. May be NULL. */
    void (*view_changed)(TsPage *self, TsViewChanges changes, gboolean is_own);
    /* After a failure, which `message` tells, or with NULL to give its memory back. Needed with
     * ts_page_start(). */
    void (*drop_content)(TsPage *self, const char *message);
    gboolean holds_layers; /* so its content is dropped when it is out of sight and memory is short */
    gboolean follows_selection;
    gboolean shows_both_sides;
};

/* A page lasts only as long as the view's traces stay the same. */
gpointer ts_page_new(GType type, TsView *view);

TsView *ts_page_view(gpointer page);
TsSide ts_page_side(gpointer page);
void ts_page_set_side(TsPage *self, TsSide side);

/* Of the page's side. */
TsTrace *ts_page_trace(gpointer page);

/* ts_view_list_inputs() for the page that `widget` lies in; NULL if it lies in none. */
GStrv ts_page_list_inputs(GtkWidget *widget);

/* Cancels its work, and has it refreshed as soon as it is in sight. */
void ts_page_invalidate(gpointer page);

/* As ts_work_start(), with a holder of its own. If the page goes out of sight meanwhile, the work is cancelled
 * and the page is stale. */
void ts_page_start(gpointer page, const TsWorkType *type, gconstpointer data);
gboolean ts_page_is_busy(TsPage *self);
