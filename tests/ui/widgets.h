/* Finds widgets, and works them with real key and mouse events, which xdotool sends through the X server. */
#pragma once

#include <adwaita.h>

/* Runs the main loop until `condition` holds, and fails the test if it never does. */
#define WAIT_FOR(condition)                                           \
    for (const gint64 start_ = g_get_monotonic_time(); !(condition);) \
    iterate_patiently(start_, G_STRLOC ": " #condition)

void iterate_patiently(gint64 start, const char *condition);

/* In place of g_test_init(). Warnings are fatal from here on. */
void display_init(int *argc, char ***argv);

/* A bare window that has the keyboard, destroyed when the test ends. */
GtkWindow *show_alone(gpointer content);

/* Waits until no work is pending, and the window of `widget` has been painted. */
void settle(gpointer widget);

/* The first widget in sight at or below `root` of that type, and with that id or name unless it is NULL. */
gpointer find_widget(gpointer root, GType type, const char *name);

/* The first widget in sight whose label or tooltip holds `text`, or NULL. */
gpointer find_text(gpointer root, const char *text);

/* Likewise, but only a label. */
gpointer find_label(gpointer root, const char *text);

/* A mapped, active window of that type, or NULL. */
gpointer find_dialog(GType type);

/* Runs xdotool with these arguments, as a shell would split them, and handles the events that it sent. */
void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Waits for a file chooser, puts a path into it, and accepts it. */
void answer_chooser(const char *path);

/* x and y are in the widget. */
void point_at(gpointer widget, double x, double y);
void click_at(gpointer widget, double x, double y);
void click_widget(gpointer widget);

/* Drags from where the pointer is. */
void drag_by(guint button, int dx, int dy);

/* The text that this process put on the clipboard, or NULL. Free with g_free(). */
char *dup_clipboard_text(void);
