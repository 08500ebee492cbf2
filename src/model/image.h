/* A finished schedule and its ranking as flat bytes, for the cache. Only the build that wrote an image can read
 * it. */
#pragma once

#include "model/task-ranking.h"

#include <stdio.h>

guint64 ts_image_size(const TsSchedule *schedule, const TsRanking *ranking);

/* A failure shows in ferror(). Other threads may use the two meanwhile. */
void ts_image_write(const TsSchedule *schedule, const TsRanking *ranking, FILE *file);

/* Tracks and wake-ups then point into `bytes`, which must be aligned and just as they were written. */
void ts_image_attach(TsSchedule *schedule, TsRanking *ranking, const TsStore *store, gconstpointer bytes);

/* Takes out what points into the image, so that the two can be cleared as built ones are. */
void ts_image_detach(TsSchedule *schedule, TsRanking *ranking);
