#pragma once

#include "ui/window.h"

/* Opens the manual in the desktop's browser. A failure becomes a dialog that says where the manual is. */
void ts_show_manual(TsWindow *window);
