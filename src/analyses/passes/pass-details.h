/* One balance pass, told in words. */
#pragma once

#include "analyses/passes/outcomes.h"
#include "query/details.h"

/* Appends a few lines of plain text. */
void ts_pass_describe(const TsOutcomes *outcomes, TsPassRef pass, GString *out);

void ts_pass_detail(const TsOutcomes *outcomes, TsPassRef pass, TsDetails *details);
