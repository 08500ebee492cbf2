/* Tells the code that builds a model from any other, so that a kept model is used only by what would build the
 * same. It goes by what is loaded, since the files may be replaced while the window is open. */
#pragma once

#include <glib.h>

/* At start-up: the shared object that holds `address` has a say in the model, as the library itself has. */
void ts_code_stamp_add(gconstpointer address);

guint64 ts_code_stamp(void);
