#include "record/ssh-recording.h"

#include "record/folder-destination.h"
#include "record/record-client.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>

/* A key that is pressed twice by mistake must not cost a flight recording. */
#define PATIENCE_SECONDS 3

typedef struct {
    TsRecordClient client;
    guint patience; /* the timeout that follows the first signal */
    gboolean may_abandon;
} Interrupts;

static gboolean on_patience_ended(gpointer data)
{
    Interrupts *interrupts = data;
    if (!interrupts->may_abandon && !interrupts->client.has_ended)
        g_printerr(_("Fetching the rest of the trace. Press Ctrl+C again to do without it.\n"));
    interrupts->may_abandon = TRUE;
    return G_SOURCE_CONTINUE;
}

static gboolean on_signal(gpointer data)
{
    Interrupts *interrupts = data;
    g_cancellable_cancel(interrupts->may_abandon ? interrupts->client.abandon : interrupts->client.stop);
    if (!interrupts->patience)
        interrupts->patience = g_timeout_add_seconds(PATIENCE_SECONDS, on_patience_ended, interrupts);
    return G_SOURCE_CONTINUE;
}

gboolean ts_record_over_ssh(const TsRecordRequest *request, GError **error)
{
    g_autoptr(TsRecordDestination) destination = ts_folder_destination_new(request->folder, error);
    if (!destination)
        return FALSE;
    g_autoptr(GCancellable) stop = g_cancellable_new();
    g_autoptr(GCancellable) abandon = g_cancellable_new();
    Interrupts interrupts = {
        .client = {.request = request, .destination = destination, .stop = stop, .abandon = abandon}};
    g_unix_signal_add(SIGINT, on_signal, &interrupts);
    g_unix_signal_add(SIGTERM, on_signal, &interrupts);
    const gboolean under_nohup = signal(SIGHUP, SIG_IGN) == SIG_IGN;
    if (!under_nohup)
        g_unix_signal_add(SIGHUP, on_signal, &interrupts);
    const TsReceived received = ts_record_client_run(&interrupts.client, error);
    while (g_source_remove_by_user_data(&interrupts))
        continue;
    return received == TS_RECEIVED_ALL;
}
