#include "ui/record/record-job.h"

#include "base/containers.h"
#include "base/error.h"
#include "record/folder-destination.h"
#include "ui/recent.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#define MAX_TEXT_BYTES 8192

/* Passes the trace on to a folder, and keeps the rest for the main thread. */
typedef struct {
    TsRecordDestination destination;
    TsRecordDestination *folder;
    GMutex lock; /* of what follows */
    gboolean has_begun;
    TsRecordProgress progress;
    GString *warnings;
    GString *output;
} Listener;

struct _TsRecordJob {
    GObject parent;
    TsRecordRequest *request;
    GCancellable *stop;
    GCancellable *abandon;
    Listener listener;
    /* The thread's, until it ends. */
    char *trace;
    GError *failure;
};

G_DEFINE_FINAL_TYPE(TsRecordJob, ts_record_job, G_TYPE_OBJECT)

static guint ended_signal;

static gboolean pass_on(TsRecordDestination *destination, const char *file, const void *bytes, gsize size,
                        GError **error)
{
    TsRecordDestination *folder = ((Listener *)destination)->folder;
    return folder->append(folder, file, bytes, size, error);
}

static void keep_progress(TsRecordDestination *destination, const TsRecordProgress *progress)
{
    Listener *listener = (Listener *)destination;
    g_mutex_lock(&listener->lock);
    listener->has_begun = TRUE;
    listener->progress = *progress;
    g_mutex_unlock(&listener->lock);
}

static void keep_text(Listener *listener, GString *kept, TsText text)
{
    g_mutex_lock(&listener->lock);
    for (gsize i = text.length - MIN(text.length, MAX_TEXT_BYTES); i < text.length; i++)
        if (text.bytes[i] != '\0' && text.bytes[i] != '\r')
            g_string_append_c(kept, text.bytes[i] == '\t' ? ' ' : text.bytes[i]);
    g_string_erase(kept, 0, kept->len - MIN(kept->len, MAX_TEXT_BYTES));
    g_mutex_unlock(&listener->lock);
}

static void keep_warning(TsRecordDestination *destination, const char *message)
{
    g_autofree char *line = g_strconcat(message, "\n", NULL);
    keep_text((Listener *)destination, ((Listener *)destination)->warnings, ts_text_of(line));
}

static void keep_output(TsRecordDestination *destination, TsText text)
{
    keep_text((Listener *)destination, ((Listener *)destination)->output, text);
}

static char *dup_lines(Listener *listener, const GString *kept)
{
    g_mutex_lock(&listener->lock);
    g_auto(GStrv) lines = g_strsplit(kept->str, "\n", -1);
    g_mutex_unlock(&listener->lock);
    for (char **line = lines; *line; line++) {
        g_autofree char *raw = *line;
        *line = ts_text_printable(raw);
    }
    return g_strchomp(g_strjoinv("\n", lines));
}

/* It is named for the machine and the time, and no other window can get the same. */
static char *make_folder(TsRecordJob *self, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    const char *machine = ts_text_after_last(ts_text_of(ts_record_job_machine(self)), '@').bytes;
    g_autofree char *name =
        g_strcanon(g_strconcat(machine, "-", time, NULL), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '-');
    g_autofree char *first = g_build_filename(self->request->folder, name, NULL);
    g_autofree char *path = g_strdup(first);
    int result = g_mkdir_with_parents(self->request->folder, 0700);
    for (guint number = 2; result == 0 && (result = g_mkdir(path, 0777)) != 0 && errno == EEXIST; number++) {
        g_free(path);
        path = g_strdup_printf("%s-%u", first, number);
        result = 0;
    }
    if (result == 0)
        return g_steal_pointer(&path);
    const int cause = errno;
    ts_fail(error, TS_ERROR_OUTPUT, _("Cannot write the trace “%s”: %s"), path, g_strerror(cause));
    return NULL;
}

static TsReceived record_into(TsRecordJob *self, char *path)
{
    g_autoptr(TsRecordDestination) folder = ts_folder_destination_new(path, &self->failure);
    if (!folder)
        return TS_RECEIVED_NOTHING;
    self->listener.folder = folder;
    TsRecordRequest request = *self->request;
    request.folder = path;
    TsRecordClient client = {.request = &request,
                             .destination = &self->listener.destination,
                             .stop = self->stop,
                             .abandon = self->abandon,
                             .print = keep_output};
    g_autoptr(GMainContext) context = g_main_context_new();
    G_GNUC_UNUSED g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
    return ts_record_client_run(&client, &self->failure);
}

static void run(GTask *task, gpointer job, gpointer data, GCancellable *cancellable)
{
    TsRecordJob *self = job;
    g_autofree char *path = make_folder(self, &self->failure);
    if (path && record_into(self, path) != TS_RECEIVED_NOTHING)
        self->trace = g_steal_pointer(&path);
    else if (path)
        g_rmdir(path);
    g_task_return_boolean(task, TRUE);
}

static void on_ended(GObject *job, GAsyncResult *result, gpointer data)
{
    TsRecordJob *self = TS_RECORD_JOB(job);
    /* That is where the trace is found if the window has been closed. */
    if (self->trace)
        ts_recent_add(self->trace);
    g_signal_emit(self, ended_signal, 0);
    g_application_release(g_application_get_default());
}

TsRecordJob *ts_record_job_start(TsRecordRequest *request)
{
    TsRecordJob *self = g_object_new(TS_TYPE_RECORD_JOB, NULL);
    self->request = request;
    g_application_hold(g_application_get_default());
    g_autoptr(GTask) task = g_task_new(self, NULL, on_ended, NULL);
    g_task_run_in_thread(task, run);
    return self;
}

TsRecordJob *ts_record_job_repeat(TsRecordJob *self)
{
    g_auto(GStrv) arguments = ts_record_request_arguments(self->request);
    TsRecordRequest *request = ts_record_request_parse((const char *const *)arguments, NULL);
    const TsSurroundings *surroundings = self->request->surroundings;
    if (surroundings)
        request->surroundings = TS_NEW(TsSurroundings, .folder = g_strdup(surroundings->folder),
                                       .environment = g_strdupv(surroundings->environment));
    return ts_record_job_start(request);
}

void ts_record_job_stop(TsRecordJob *self)
{
    g_cancellable_cancel(self->stop);
}

void ts_record_job_abandon(TsRecordJob *self)
{
    g_cancellable_cancel(self->abandon);
}

const TsRecordRequest *ts_record_job_request(TsRecordJob *self)
{
    return self->request;
}

const char *ts_record_job_machine(TsRecordJob *self)
{
    return self->request->host ? self->request->host : g_get_host_name();
}

gboolean ts_record_job_progress(TsRecordJob *self, TsRecordProgress *progress)
{
    g_mutex_lock(&self->listener.lock);
    const gboolean has_begun = self->listener.has_begun;
    *progress = self->listener.progress;
    g_mutex_unlock(&self->listener.lock);
    return has_begun;
}

char *ts_record_job_dup_warnings(TsRecordJob *self)
{
    return dup_lines(&self->listener, self->listener.warnings);
}

char *ts_record_job_dup_output(TsRecordJob *self)
{
    return dup_lines(&self->listener, self->listener.output);
}

const char *ts_record_job_trace(TsRecordJob *self)
{
    return self->trace;
}

const GError *ts_record_job_failure(TsRecordJob *self)
{
    return self->failure;
}

static void ts_record_job_finalize(GObject *object)
{
    TsRecordJob *self = TS_RECORD_JOB(object);
    ts_record_request_free(self->request);
    g_object_unref(self->stop);
    g_object_unref(self->abandon);
    g_mutex_clear(&self->listener.lock);
    g_string_free(self->listener.warnings, TRUE);
    g_string_free(self->listener.output, TRUE);
    g_free(self->trace);
    g_clear_error(&self->failure);
    G_OBJECT_CLASS(ts_record_job_parent_class)->finalize(object);
}

static void ts_record_job_class_init(TsRecordJobClass *class)
{
    G_OBJECT_CLASS(class)->finalize = ts_record_job_finalize;
    ended_signal =
        g_signal_new("ended", TS_TYPE_RECORD_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void ts_record_job_init(TsRecordJob *self)
{
    self->stop = g_cancellable_new();
    self->abandon = g_cancellable_new();
    self->listener = (Listener){
        .destination = {.append = pass_on, .progress = keep_progress, .warn = keep_warning},
        .warnings = g_string_new(NULL),
        .output = g_string_new(NULL),
    };
    g_mutex_init(&self->listener.lock);
}
