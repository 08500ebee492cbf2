/* One recording that the window has started. It runs in a thread, and outlives the window if it has to. */
#pragma once

#include "record/destination.h"
#include "record/record-client.h"

#define TS_TYPE_RECORD_JOB (ts_record_job_get_type())
G_DECLARE_FINAL_TYPE(TsRecordJob, ts_record_job, TS, RECORD_JOB, GObject)

/* Takes `request`, and records into a new folder inside the request's. The job emits "ended" once. */
TsRecordJob *ts_record_job_start(TsRecordRequest *request);

/* Starts another with the same request. */
TsRecordJob *ts_record_job_repeat(TsRecordJob *self);

void ts_record_job_stop(TsRecordJob *self);
void ts_record_job_abandon(TsRecordJob *self);

const TsRecordRequest *ts_record_job_request(TsRecordJob *self);

/* The host, or the name of this machine. */
const char *ts_record_job_machine(TsRecordJob *self);

/* FALSE until the recording has begun. */
gboolean ts_record_job_progress(TsRecordJob *self, TsRecordProgress *progress);

/* The recorder's warnings, and the end of what ssh, pkexec and the command have printed. Both are printable
 * lines, or empty. Free with g_free(). */
char *ts_record_job_dup_warnings(TsRecordJob *self);
char *ts_record_job_dup_output(TsRecordJob *self);

/* Once it has ended: the folder of its trace, and why that is not whole. Either may be NULL. */
const char *ts_record_job_trace(TsRecordJob *self);
const GError *ts_record_job_failure(TsRecordJob *self);
