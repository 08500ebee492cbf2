/* Whether releases come at regular intervals. */
#pragma once

#include "analyses/cycles/releases.h"

/* The median interval if enough of them are close to it, else 0. It then drops the releases that only split a
 * period, such as a short sleep within a cycle. `releases` are TsReleases by time. */
gint64 ts_find_period(const TsSchedule *schedule, TsBulkArray *releases, TsReleaseKind kind);

/* Whether `later` comes a whole number of periods after `earlier`. */
gboolean ts_releases_keep_step(const TsRelease *earlier, const TsRelease *later, gint64 period);
