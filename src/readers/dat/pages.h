#pragma once

#include "readers/dat/classes.h"

/* Copies the events of one CPU's pages to `out`. What is damaged or missing becomes a loss and a warning. */
void ts_dat_read_stream(const TsDatFile *file, TsDatClasses *classes, const TsDatStream *stream,
                        TsStreamWriter *out);
