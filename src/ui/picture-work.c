#include "ui/picture-work.h"

#include "base/error.h"
#include "base/work.h"
#include "ui/feedback.h"
#include "ui/timeline/texture.h"

#include <glib/gi18n-lib.h>

#define PREVIEW_SIDE 1600

typedef struct {
    TsPicture *picture;
    char *path; /* or NULL for a texture */
    gboolean is_preview;
    GStrv inputs;
    TsPictureDone done;
    TsPictureResult result;
} PictureWork;

static void picture_run(gpointer data, GCancellable *cancellable)
{
    PictureWork *work = data;
    TsPictureResult *result = &work->result;
    if (work->path) {
        const TsDestination destination = {work->path, (const char *const *)work->inputs};
        TsPictureFormat format;
        if (ts_picture_format_of(work->path, &format, &result->error))
            ts_picture_save(work->picture, format, &destination, cancellable, &result->error);
    } else if (ts_picture_measure(work->picture, &result->size, cancellable, &result->error)) {
        cairo_surface_t *surface =
            work->is_preview
                ? ts_picture_render_within(work->picture, PREVIEW_SIDE, cancellable, &result->error)
                : ts_picture_render(work->picture, cancellable, &result->error);
        result->texture = surface ? ts_texture_new_for_surface(surface) : NULL;
        cairo_surface_destroy(surface);
    }
}

static void picture_done(gpointer widget, gpointer data)
{
    PictureWork *work = data;
    work->done(widget, &work->result);
}

static void picture_clear(gpointer data)
{
    PictureWork *work = data;
    ts_picture_free(work->picture);
    g_free(work->path);
    g_strfreev(work->inputs);
    g_clear_object(&work->result.texture);
    g_clear_error(&work->result.error);
}

static void picture_failed(gpointer widget, gpointer data, const char *message)
{
    PictureWork *work = data;
    g_autoptr(GError) error = g_error_new_literal(TS_ERROR, TS_ERROR_OUTPUT, message);
    work->done(widget, &(TsPictureResult){.error = error});
}

static void start(GtkWidget *widget, GCancellable **slot, const PictureWork *work)
{
    const TsWorkType type = {picture_run,
                             picture_done,
                             picture_clear,
                             sizeof(PictureWork),
                             .failed = picture_failed,
                             .turn = work->path ? TS_TURN_LAST : TS_TURN_USUAL};
    ts_work_start(slot, &type, work, widget);
}

void ts_picture_save_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture,
                               const TsDestination *destination, TsPictureDone done)
{
    const PictureWork work = {.picture = picture,
                              .path = g_strdup(destination->path),
                              .inputs = g_strdupv((GStrv)destination->inputs),
                              .done = done};
    start(widget, slot, &work);
}

void ts_picture_render_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture, TsPictureDone done)
{
    ts_picture_save_in_worker(widget, slot, picture, &(TsDestination){0}, done);
}

void ts_picture_preview_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture,
                                  TsPictureDone done)
{
    start(widget, slot, &(PictureWork){.picture = picture, .is_preview = TRUE, .done = done});
}

static void put_on_clipboard(GtkWidget *widget, const TsPictureResult *result)
{
    if (result->texture)
        gdk_clipboard_set_texture(gtk_widget_get_clipboard(widget), result->texture);
    ts_toast(widget, "%s", result->error ? result->error->message : _("Copied to the clipboard"));
}

void ts_picture_copy_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture)
{
    ts_picture_render_in_worker(widget, slot, picture, put_on_clipboard);
}
