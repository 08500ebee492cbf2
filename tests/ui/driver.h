/* Drives the real window with real key and mouse events, which xdotool sends through the X server. */
#pragma once

#include "support/files.h"
#include "ui/window.h"

typedef struct {
    TsWindow *window;
    TsSession *session;
    TsView *view;
    char *toast; /* the last one */
} Driver;

/* Runs the main loop until `condition` holds, and fails the test if it never does. */
#define WAIT_FOR(condition)                                           \
    for (const gint64 start_ = g_get_monotonic_time(); !(condition);) \
    driver_iterate(start_, G_STRLOC ": " #condition)

void driver_iterate(gint64 start, const char *condition);

/* Starts the application. Warnings are fatal from here on. */
void driver_init(int *argc, char ***argv);

/* The test gets an active window showing up to two fixtures, whose names are separated by a space. */
void driver_add(const char *path, const char *fixtures, void (*test)(Driver *driver, gconstpointer fixtures));

/* Waits until nothing is loading and all of it has been painted. */
void driver_settle(Driver *driver);

/* Runs xdotool with these arguments, as a shell would split them, and handles the events that it sent. */
void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* x and y are in the widget. */
void point_at(gpointer widget, double x, double y);
void click_widget(gpointer widget);

/* Drags from where the pointer is. */
void drag_by(guint button, int dx, int dy);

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

/* A mapped widget under `root` whose label or tooltip holds `text`, or NULL. */
GtkWidget *find_text(gpointer root, const char *text);

/* A mapped, active window of that type, or NULL. */
GtkWindow *find_dialog(GType type);

const char *title_of(Driver *driver);

/* Waits for the widget with that text, and clicks it. */
void press(Driver *driver, const char *text);
