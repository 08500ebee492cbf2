/* trace_printk() and marker texts such as "name: key=1 other=2", read as events of that name. */
#pragma once

#include "model/scan.h"

#define TS_MAX_MESSAGE_CLASSES 256

typedef struct TsMessages TsMessages;

/* Gets each message as an event that lasts for the call. Its class has the keys of the first message of that
 * name, is numbered from 0 as it appears, and lasts as long as the TsMessages. */
typedef void (*TsMessageHandler)(gpointer state, const TsEvent *event);

/* Binds the events that hold such texts. The result must outlive the scan's run. */
TsMessages *ts_messages_new(TsScan *scan, TsMessageHandler handle, gpointer state);
void ts_messages_free(TsMessages *messages);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsMessages, ts_messages_free)
