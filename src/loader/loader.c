#include "loader/loader.h"

#include "base/error.h"
#include "base/paths.h"
#include "loader/cache.h"
#include "loader/decoding.h"
#include "loader/keeper.h"
#include "loader/open-error.h"
#include "loader/workspace.h"
#include "model/image.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PLENTY_OF_ROOM (G_GUINT64_CONSTANT(8) << 30)

enum {
    STALL_MS = 20 * 1000,
    WORTH_KEEPING_US = G_USEC_PER_SEC,     /* that opening again would save */
    READ_BACK_BYTES_PER_US = 2000,         /* a good disk's pace */
    FIRST_PICTURE_US = 2 * G_USEC_PER_SEC, /* in which the window has the processors to itself */
    WORTH_LENDING_EVENTS = 200000,         /* fewer are copied in a few milliseconds */
    DECODING_PERMILLE = 700,               /* building the model is the rest */
};

struct _TsLoader {
    GObject parent;
    char *path;
    gboolean use_cache;
    gboolean may_lend;
    TsCacheEntry *entry; /* NULL if there is nothing to find or to keep */
    int new_store_fd;    /* of a store that was decoded in the cache folder; else -1 */
    gint permille;
    gint is_notification_pending;
    GMainContext *context; /* of an asynchronous load */
};

G_DEFINE_FINAL_TYPE(TsLoader, ts_loader, G_TYPE_OBJECT)

static GParamSpec *fraction_property;

static void ts_loader_finalize(GObject *object)
{
    TsLoader *self = TS_LOADER(object);
    g_free(self->path);
    g_clear_pointer(&self->context, g_main_context_unref);
    G_OBJECT_CLASS(ts_loader_parent_class)->finalize(object);
}

static void ts_loader_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    g_value_set_double(value, ts_loader_get_fraction(TS_LOADER(object)));
}

static void ts_loader_class_init(TsLoaderClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = ts_loader_finalize;
    G_OBJECT_CLASS(klass)->get_property = ts_loader_get_property;
    fraction_property =
        g_param_spec_double("fraction", NULL, NULL, 0, 1, 0, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);
    g_object_class_install_property(G_OBJECT_CLASS(klass), 1, fraction_property);
}

static void ts_loader_init(TsLoader *self)
{
    self->use_cache = TRUE;
    self->new_store_fd = -1;
}

TsLoader *ts_loader_new(const char *path)
{
    TsLoader *self = g_object_new(TS_TYPE_LOADER, NULL);
    self->path = g_strdup(path);
    return self;
}

void ts_loader_set_use_cache(TsLoader *loader, gboolean use_cache)
{
    loader->use_cache = use_cache;
}

void ts_loader_set_may_lend(TsLoader *loader, gboolean may_lend)
{
    loader->may_lend = may_lend;
}

double ts_loader_get_fraction(TsLoader *loader)
{
    return g_atomic_int_get(&loader->permille) / 1000.0;
}

static gboolean notify_fraction(gpointer data)
{
    TsLoader *self = data;
    g_atomic_int_set(&self->is_notification_pending, FALSE);
    g_object_notify_by_pspec(G_OBJECT(self), fraction_property);
    return G_SOURCE_REMOVE;
}

static void set_permille(TsLoader *self, int permille)
{
    if (g_atomic_int_exchange(&self->permille, permille) == permille)
        return;
    if (!self->context) {
        notify_fraction(self);
    } else if (g_atomic_int_compare_and_exchange(&self->is_notification_pending, FALSE, TRUE)) {
        g_autoptr(GSource) idle = g_idle_source_new();
        g_source_set_priority(idle, G_PRIORITY_DEFAULT);
        g_source_set_callback(idle, notify_fraction, g_object_ref(self), g_object_unref);
        g_source_attach(idle, self->context);
    }
}

static void on_decoding_progress(double fraction, gpointer data)
{
    set_permille(data, CLAMP(fraction, 0, 1) * DECODING_PERMILLE);
}

static void on_building_progress(double fraction, gpointer data)
{
    set_permille(data, DECODING_PERMILLE + fraction * (1000 - DECODING_PERMILLE));
}

static void forget_cache(TsLoader *self)
{
    g_clear_pointer(&self->entry, ts_cache_entry_free);
    if (self->new_store_fd >= 0)
        close(g_steal_fd(&self->new_store_fd));
}

static TsStore *decode_in(TsLoader *self, const char *folder, GCancellable *cancellable, GError **error)
{
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(folder, error);
    if (!workspace)
        return NULL;
    g_autofree char *helper = ts_private_path("timeslice-reader");
    const TsDecoding decoding = {
        .helper = helper,
        .path = self->path,
        .scratch = workspace->scratch,
        .store_fd = workspace->store_fd,
        .stall_ms = STALL_MS,
        .gauge = {on_decoding_progress, self},
    };
    TsStore *store =
        ts_decode(&decoding, cancellable, error) ? ts_store_open(workspace->store_fd, error) : NULL;
    if (store && self->entry)
        self->new_store_fd = g_steal_fd(&workspace->store_fd);
    return store;
}

/* Files in tracefs state a size of 0, and reading may empty them. */
static gboolean is_read_once(const char *path)
{
    struct stat status;
    return g_str_equal(path, "-") || (stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
                                      !(S_ISREG(status.st_mode) && status.st_size > 0));
}

/* The cache folder comes first, since the temporary one may be memory. What can be read only once has a single
 * try, and so goes to the roomier of the two unless the cache folder has plenty. */
static TsStore *decode(TsLoader *self, GCancellable *cancellable, GError **error)
{
    g_autofree char *cache = ts_cache_folder();
    const char *temporary = g_get_tmp_dir();
    const gboolean has_one_try = is_read_once(self->path);
    const char *folder =
        has_one_try && ts_free_bytes(cache) < MIN(ts_free_bytes(temporary), PLENTY_OF_ROOM) ? temporary : cache;
    g_autoptr(GError) cause = NULL;
    TsStore *store = decode_in(self, folder, cancellable, &cause);
    if (!has_one_try && g_error_matches(cause, TS_ERROR, TS_ERROR_OUTPUT)) {
        g_clear_error(&cause);
        forget_cache(self);
        store = decode_in(self, temporary, cancellable, &cause);
    }
    if (g_error_matches(cause, TS_ERROR, TS_ERROR_OUTPUT))
        ts_fail(error, TS_ERROR_OUTPUT, _("%s; it needs room in “%s” or in “%s”"), cause->message, cache,
                temporary);
    else if (cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    return store;
}

static TsTrace *load(TsLoader *self, GCancellable *cancellable, GError **error)
{
    g_autofree char *cache = ts_cache_folder();
    ts_workspace_sweep(cache);
    ts_workspace_sweep(g_get_tmp_dir());
    self->entry = self->use_cache ? ts_cache_entry_new(self->path) : NULL;
    TsStore *store = self->entry ? ts_cache_find_store(self->entry, cancellable) : NULL;
    GMappedFile *image = store ? ts_cache_find_model(self->entry, cancellable) : NULL;
    if (image) {
        forget_cache(self);
        return ts_trace_new_from_image(self->path, store, image);
    }
    if (!store && !(store = decode(self, cancellable, error)))
        return NULL;
    set_permille(self, DECODING_PERMILLE);
    return ts_trace_new(self->path, store, (TsGauge){on_building_progress, self}, cancellable, error);
}

/* A store that is in the cache has shown its worth already. */
static gboolean is_worth_keeping(const TsLoader *self, TsTrace *trace, gint64 spent_us)
{
    if (self->new_store_fd < 0)
        return TRUE;
    const guint64 size = g_mapped_file_get_length(ts_trace_store(trace)->file) +
                         ts_image_size(ts_trace_schedule(trace), ts_trace_ranking(trace));
    return spent_us - (gint64)(size / READ_BACK_BYTES_PER_US) >= WORTH_KEEPING_US;
}

static gboolean settle_loan(const TsLoader *self, TsTrace *trace, GCancellable *cancellable, GError **error)
{
    const gboolean lends = self->may_lend && ts_trace_store(trace)->n_events >= WORTH_LENDING_EVENTS;
    return lends ? ts_trace_check_loan(trace, error) : ts_trace_end_loan(trace, cancellable, error);
}

TsTrace *ts_loader_load(TsLoader *loader, GCancellable *cancellable, GError **error)
{
    const gint64 started = g_get_monotonic_time();
    g_autoptr(GError) cause = NULL;
    g_autoptr(TsTrace) trace = load(loader, cancellable, &cause);
    const gint64 spent_us = g_get_monotonic_time() - started;
    const gboolean is_open = trace ? settle_loan(loader, trace, cancellable, error)
                                   : ts_fail_to_open(loader->path, cause, cancellable, error);
    if (is_open && loader->entry && is_worth_keeping(loader, trace, spent_us))
        ts_keeper_start(g_steal_pointer(&loader->entry), g_steal_fd(&loader->new_store_fd), trace,
                        loader->context ? FIRST_PICTURE_US : 0);
    forget_cache(loader);
    if (!is_open)
        return NULL;
    set_permille(loader, 1000);
    return g_steal_pointer(&trace);
}

static void load_in_worker(GTask *task, gpointer loader, gpointer data, GCancellable *cancellable)
{
    GError *error = NULL;
    /* A shortage of memory cancels the current one: see base/room.h. */
    if (cancellable)
        g_cancellable_push_current(cancellable);
    TsTrace *trace = ts_loader_load(loader, cancellable, &error);
    if (cancellable)
        g_cancellable_pop_current(cancellable);
    if (trace)
        g_task_return_pointer(task, trace, g_object_unref);
    else
        g_task_return_error(task, error);
}

void ts_loader_load_async(TsLoader *loader, GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer data)
{
    g_autoptr(GTask) task = g_task_new(loader, cancellable, callback, data);
    loader->context = g_main_context_ref_thread_default();
    g_task_run_in_thread(task, load_in_worker);
}

TsTrace *ts_loader_load_finish(TsLoader *loader, GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
