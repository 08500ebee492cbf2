/* Has a recorder with more rights, or on another machine, record into a destination of ours. */
#pragma once

#include "base/text.h"
#include "record/destination.h"
#include "record/record-request.h"

typedef struct {
    const TsRecordRequest *request; /* its folder is only named in messages */
    TsRecordDestination *destination;
    GCancellable *stop;    /* ends the recording and fetches the rest */
    GCancellable *abandon; /* does not wait for the rest */
    /* Gets what ssh, pkexec and the command print. With NULL they use our terminal, and may ask there. */
    void (*print)(TsRecordDestination *destination, TsText text);
    gboolean has_ended; /* the stream; set by the run, which may then still wait for ssh */
} TsRecordClient;

typedef enum {
    TS_RECEIVED_NOTHING,
    TS_RECEIVED_PART, /* a readable trace that ends early */
    TS_RECEIVED_ALL,
} TsReceived;

/* Iterates the thread's main context until the end. Unless all was received it sets `error`, which is
 * G_IO_ERROR_CANCELLED if the user gave up before the recording began. */
TsReceived ts_record_client_run(TsRecordClient *client, GError **error);
