#pragma once

#include "model/trace.h"

/* Asserts that the schedules, rankings and warnings are the same, field by field. */
void ts_test_assert_same_model(TsTrace *found, TsTrace *expected);
