#pragma once

#include <gio/gio.h>

/* The application's settings, from the build folder or the installation. Borrowed. */
GSettings *ts_settings(void);
