#pragma once

#include <glib.h>

/* Each target defines this. It returns 0, or -1 for an input that is not worth keeping. */
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);
