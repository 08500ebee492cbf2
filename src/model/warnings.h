#pragma once

#include "model/trace.h"

/* The reader's warnings, then what the losses and the schedule call for. Free with g_strfreev(). */
GStrv ts_list_warnings(TsTrace *trace);
