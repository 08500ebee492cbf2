/* The actions that record. */
#include "ui/record/record-dialog.h"
#include "ui/window-private.h"

static void open_recording(TsWindow *self, TsRecordJob *job, TsOpenMode mode)
{
    ts_recording_bar_set_job(self->recording_bar, job);
    ts_window_open(self, (const char *const[]){ts_record_job_trace(job), NULL}, mode);
}

static void open_instead(TsWindow *self, TsRecordJob *job)
{
    open_recording(self, job, TS_OPEN_INSTEAD);
}

static void open_beside(TsWindow *self, TsRecordJob *job)
{
    open_recording(self, job, TS_OPEN_BESIDE);
}

static void record(TsWindow *self, TsRecordJob *repeat, void (*open)(TsWindow *self, TsRecordJob *job))
{
    g_signal_connect_object(ts_record_dialog_present(self, repeat), "recorded", G_CALLBACK(open), self,
                            G_CONNECT_SWAPPED);
}

static void on_record(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    record(self, NULL, open_instead);
}

static void on_compare_recording(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    record(self, NULL, open_beside);
}

/* Before the window's first recording, this asks what to record. */
static void on_record_again(GSimpleAction *action, GVariant *parameter, gpointer self)
{
    record(self, ts_recording_bar_get_job(TS_WINDOW(self)->recording_bar), open_beside);
}

void ts_window_add_record_actions(TsWindow *self)
{
    static const GActionEntry entries[] = {
        {"record", on_record}, {"compare-recording", on_compare_recording}, {"record-again", on_record_again}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
}
