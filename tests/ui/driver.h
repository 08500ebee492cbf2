/* Drives the real window, or its panel alone. */
#pragma once

#include "support/files.h"
#include "support/programs.h"
#include "support/traces.h"
#include "ui/panel/panel.h"
#include "ui/panel/table/grid.h"
#include "ui/window.h"
#include "widgets.h"

typedef struct {
    TsWindow *window; /* NULL for a panel alone */
    GtkWidget *panel; /* NULL for a whole window */
    TsView *view;
    char *toast; /* the last one, or "" */
} Driver;

/* The whole window. */

/* The test gets an active window showing up to two fixtures, whose names are separated by a space. */
void driver_add(const char *path, const char *fixtures, void (*test)(Driver *driver, gconstpointer fixtures));

/* Waits until nothing is loading and all of it has been painted. */
void driver_settle(Driver *driver);

TsLaneArea *driver_area(Driver *driver, guint pane);

/* Waits for the row. */
const TsRow *driver_row(Driver *driver, guint pane, const char *key);
gboolean driver_has_row(Driver *driver, const char *key);

/* Puts the pointer on a row, at an x or at a time. */
void point_at_row(Driver *driver, guint pane, const char *key, double x);
void point_at_time(Driver *driver, guint pane, const char *key, gint64 time);

gint64 visible_length(Driver *driver, TsSide side);

/* The picked task's name, or "". */
const char *picked_name(Driver *driver, TsSide side);
const char *title_of(Driver *driver);

/* Waits for the widget with that text, and clicks it. */
void press(Driver *driver, const char *text);

/* The panel alone. */

/* A panel in a window, on one trace or two. Freed when the test ends. */
Driver *driver_new_panel(TsTrace *a, TsTrace *b);

/* Shows a page and waits for its content. Returns its table's grid, if it has one in sight. */
TsTableGrid *driver_show_page(Driver *driver, const char *page);

/* One cell of the table in sight, as shown. Freed when the test ends. */
const char *driver_cell(Driver *driver, guint row, const char *key);

/* Clicks a row and waits for what follows. */
void click_table_row(TsTableGrid *grid, guint row);
