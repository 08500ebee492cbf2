/* Works the Record dialog. */
#pragma once

#include "driver.h"
#include "ui/record/record-dialog.h"

/* Forgets earlier choices, and returns the new folder in which the recordings are kept. */
const char *reset_recording_choices(void);

/* Presses Ctrl+R. */
gpointer open_record_dialog(Driver *driver);

/* Waits for the widget with that text in the dialog, and clicks it. */
void choose(const char *text);

/* `key` is the entry's key in the settings. */
void fill_in(const char *key, const char *text);

/* Waits until the dialog shows that text. */
void await_text(const char *text);

/* Waits until the dialog has gone and so many traces are open, and returns the last of them. */
TsTrace *await_recording(Driver *driver, guint n_sides);
