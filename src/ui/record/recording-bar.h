/* Tells of the window's last recording while that is open, and offers to repeat it. */
#pragma once

#include "ui/record/record-job.h"
#include "view/view.h"

#include <adwaita.h>

#define TS_TYPE_RECORDING_BAR (ts_recording_bar_get_type())
G_DECLARE_FINAL_TYPE(TsRecordingBar, ts_recording_bar, TS, RECORDING_BAR, AdwBin)

TsRecordingBar *ts_recording_bar_new(TsView *view);

/* The job has ended, and has a trace. */
void ts_recording_bar_set_job(TsRecordingBar *self, TsRecordJob *job);

/* NULL before the first recording. */
TsRecordJob *ts_recording_bar_get_job(TsRecordingBar *self);
