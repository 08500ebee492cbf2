#pragma once

#include "readers/dat/container.h"

/* Takes in options up to and with the id of the last one. Unknown ones are passed over. */
void ts_dat_read_options(TsDatFile *file, TsCursor *cursor);
