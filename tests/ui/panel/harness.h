/* Shows widgets on the test's display and works them with the real pointer and keyboard. */
#pragma once

#include "support/programs.h"
#include "support/traces.h"
#include "ui/panel/panel.h"
#include "ui/panel/table/grid.h"

#include <adwaita.h>

#define TS_TEST_PATIENCE_US (120 * G_USEC_PER_SEC)

#define WAIT_UNTIL(condition)                                                             \
    for (gint64 deadline = g_get_monotonic_time() + TS_TEST_PATIENCE_US; !(condition);) { \
        if (g_get_monotonic_time() > deadline)                                            \
            g_error("%s: gave up waiting until %s", G_STRLOC, #condition);                \
        if (!g_main_context_iteration(NULL, FALSE))                                       \
            g_usleep(2000);                                                               \
    }

void ts_test_init_display(int *argc, char ***argv);

/* A window that has the keyboard, destroyed when the test ends. */
GtkWindow *ts_test_show(gpointer content);

/* Waits until no work is pending and what `widget` shows is laid out. */
void ts_test_settle(gpointer widget);

/* The first widget in sight at or below `root` of that type, and with that id or name unless it is NULL. */
gpointer ts_test_find(gpointer root, GType type, const char *name);

/* The first label in sight whose text holds `text`, or NULL. */
GtkLabel *ts_test_find_label(gpointer root, const char *text);

/* The other window of that type, or NULL. */
gpointer ts_test_find_window(GType type);

/* The effect comes later: wait for it. */
void ts_test_click(gpointer widget, double x, double y);
void ts_test_press(const char *keys);

/* The text that this process put on the clipboard, or NULL. Free with g_free(). */
char *ts_test_clipboard(void);

typedef struct {
    TsSession *session;
    GtkWidget *panel;
    GtkWindow *window;
    char *toast; /* the last one, or NULL */
} TsTestPanel;

/* A panel in a window, on one trace or two. Freed when the test ends. */
TsTestPanel *ts_test_panel(TsTrace *a, TsTrace *b);

/* Shows a page and waits for its content. Returns its table's grid, if it has one in sight. */
TsTableGrid *ts_test_page(TsTestPanel *test, const char *page);

/* One cell of the table in sight, as shown. Freed when the test ends. */
const char *ts_test_cell(TsTestPanel *test, guint row, const char *key);

/* Clicks a row and waits for what follows. */
void ts_test_click_row(TsTableGrid *grid, guint row);
