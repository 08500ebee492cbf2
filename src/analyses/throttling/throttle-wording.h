#pragma once

#include "analyses/throttling/throttles.h"

/* What held the task back: "the quota of /api", "a deadline budget". Free with g_free(). */
char *ts_throttle_name_limit(const TsThrottle *throttle);
