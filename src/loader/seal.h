/* The last bytes of a file in the cache. They tell what it was made from, and that it is undamaged. */
#pragma once

#include <gio/gio.h>

typedef struct {
    guint64 origin;
    guint64 sum; /* of all that comes before the seal */
} TsSeal;

/* Sets the sum of `seal` and appends it to the file. */
gboolean ts_seal_append(int fd, TsSeal *seal);

/* Maps the file and sets the sum of `seal`. NULL if the file has another origin or is damaged, or if cancelled.
 */
GMappedFile *ts_seal_check(int fd, TsSeal *seal, GCancellable *cancellable);
