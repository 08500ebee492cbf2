/* Renders, copies or saves a picture in a worker. Each call takes the picture; `slot` is the widget's, as for
 * ts_work_start(). */
#pragma once

#include "draw/picture.h"

#include <gtk/gtk.h>

typedef struct {
    TsSheetSize size;
    GdkTexture *texture;
    GError *error;
} TsPictureResult;

/* The result is borrowed. */
typedef void (*TsPictureDone)(GtkWidget *widget, const TsPictureResult *result);

void ts_picture_render_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture,
                                 TsPictureDone done);
/* The texture is no larger than a screen; the size and the error are those of the real picture. */
void ts_picture_preview_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture,
                                  TsPictureDone done);
void ts_picture_save_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture,
                               const TsDestination *destination, TsPictureDone done);

/* Tells the user how it went. */
void ts_picture_copy_in_worker(GtkWidget *widget, GCancellable **slot, TsPicture *picture);
