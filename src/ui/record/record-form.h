/* The choices of the Record dialog, which live in the settings. */
#pragma once

#include "record/record-request.h"

#include <adwaita.h>

#define TS_TYPE_RECORD_FORM (ts_record_form_get_type())
G_DECLARE_FINAL_TYPE(TsRecordForm, ts_record_form, TS, RECORD_FORM, AdwBin)

/* Takes one of the recorder's messages, and returns it with the form's labels in place of options. */
char *ts_record_form_reword(char *message);

/* The request's folder is the one that holds the recordings. */
TsRecordRequest *ts_record_form_read(TsRecordForm *self, GError **error);
