#pragma once

#include <adwaita.h>

/* Lets the bin shrink to nothing, and shows its child only while there is room for all of it. */
void ts_show_in_spare_room(AdwBin *bin);
