/* From the paths on a command line to the sides of a comparison. */
#pragma once

#include "cli/command.h"
#include "compare/compare.h"

/* Measures them with the given range, filter and options, and prints their warnings. */
GPtrArray *ts_arguments_measure_runs(const TsArguments *arguments, const char *const *paths, GError **error);

/* Opens the only trace of each side, or measures its runs and opens a typical one. Clear `sides` even if it
 * fails. */
gboolean ts_arguments_open_sides(const TsArguments *arguments, TsComparedSide sides[TS_N_SIDES],
                                 GError **error);
