/* Asks what to record, shows how it goes, and hands the result to the window. */
#pragma once

#include "ui/record/record-job.h"
#include "ui/window.h"

#define TS_TYPE_RECORD_DIALOG (ts_record_dialog_get_type())
G_DECLARE_FINAL_TYPE(TsRecordDialog, ts_record_dialog, TS, RECORD_DIALOG, AdwWindow)

/* It asks nothing if there is a job to `repeat`. It emits "recorded" with the job that has left a trace, and
 * then closes. */
TsRecordDialog *ts_record_dialog_present(TsWindow *window, TsRecordJob *repeat);
