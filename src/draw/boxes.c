#include "draw/boxes.h"

#include "base/containers.h"
#include "base/ordering.h"

#include <math.h>
#include <string.h>

#define OPAQUE 0xff000000U
#define HATCH_PITCH 7

/* Heights are kept to an eighth of a pixel. */
#define STEPS 8

typedef struct {
    TsColour colour;
    int x0;
    int x1;
    int top; /* in steps */
    int bottom;
} Box;

static const cairo_user_data_key_t scale_key;

void ts_boxes_set_scale(cairo_t *cr, double scale)
{
    cairo_set_user_data(cr, &scale_key, g_memdup2(&scale, sizeof scale), g_free);
}

static void find_pixels(TsBoxes *boxes, cairo_surface_t *target)
{
    cairo_matrix_t matrix;
    double scale_x, scale_y, offset_x, offset_y, left, top, right, bottom;
    cairo_get_matrix(boxes->cr, &matrix);
    cairo_surface_get_device_scale(target, &scale_x, &scale_y);
    cairo_surface_get_device_offset(target, &offset_x, &offset_y);
    const double *own_scale = cairo_get_user_data(boxes->cr, &scale_key);
    boxes->scale = own_scale ? *own_scale : matrix.xx * scale_x;
    if (cairo_surface_get_type(target) != CAIRO_SURFACE_TYPE_IMAGE ||
        cairo_image_surface_get_format(target) > CAIRO_FORMAT_RGB24)
        return;

    const double origin_x = matrix.x0 * scale_x + offset_x;
    boxes->origin_x = (int)round(origin_x + boxes->left * boxes->scale);
    boxes->origin_y = matrix.y0 * scale_y + offset_y;
    cairo_clip_extents(boxes->cr, &left, &top, &right, &bottom);
    const int x0 = MAX((int)round(origin_x + left * boxes->scale), 0);
    const int y0 = MAX((int)round(boxes->origin_y + top * boxes->scale), 0);
    const int x1 = MIN((int)round(origin_x + right * boxes->scale), cairo_image_surface_get_width(target));
    const int y1 =
        MIN((int)round(boxes->origin_y + bottom * boxes->scale), cairo_image_surface_get_height(target));
    boxes->clip = (cairo_rectangle_int_t){x0, y0, x1 - x0, y1 - y0};
    cairo_surface_flush(target);
    boxes->pixels = (guint32 *)cairo_image_surface_get_data(target);
    boxes->stride = cairo_image_surface_get_stride(target) / (int)sizeof(guint32);
}

void ts_boxes_begin(TsBoxes *boxes, cairo_t *cr, double left, double width)
{
    *boxes = (TsBoxes){cr, left};
    find_pixels(boxes, cairo_get_group_target(cr));
    boxes->width = MAX((int)round(width * boxes->scale), 1);
    if (!boxes->pixels)
        boxes->waiting = TS_ARRAY_OF(Box);
}

/* In the image's own pixels, and clipped. */
static inline Box place_box(const TsBoxes *boxes, TsColour colour, int x0, int x1, double top, double bottom)
{
    const cairo_rectangle_int_t *clip = &boxes->clip;
    const int first = (int)((boxes->origin_y + top * boxes->scale) * STEPS + 0.5);
    const int last = (int)((boxes->origin_y + bottom * boxes->scale) * STEPS + 0.5);
    return (Box){colour, MAX(x0 + boxes->origin_x, clip->x), MIN(x1 + boxes->origin_x, clip->x + clip->width),
                 MAX(first, clip->y * STEPS), MIN(last, (clip->y + clip->height) * STEPS)};
}

static inline void blend_row(guint32 *row, const Box *box, guint32 steps)
{
    const guint32 outer = (box->colour & 0xff00ff) * steps;
    const guint32 middle = (box->colour & 0xff00) * steps;
    for (int x = box->x0; x < box->x1; x++)
        row[x] = OPAQUE | (((outer + (row[x] & 0xff00ff) * (STEPS - steps)) / STEPS) & 0xff00ff) |
                 (((middle + (row[x] & 0xff00) * (STEPS - steps)) / STEPS) & 0xff00);
}

static inline void write_box(const TsBoxes *boxes, const Box box)
{
    const gsize stride = boxes->stride;
    const guint32 pixel = OPAQUE | box.colour;
    int y = box.top / STEPS;
    if (box.top % STEPS) {
        blend_row(boxes->pixels + y * stride, &box, MIN((y + 1) * STEPS, box.bottom) - box.top);
        y++;
    }
    const int end = box.bottom / STEPS;
    guint32 *row = boxes->pixels + y * stride;
    if (box.x1 - box.x0 == 1) {
        for (; y < end; y++, row += stride)
            row[box.x0] = pixel;
    }
    for (const guint32 *first = row; y < end; y++, row += stride) {
        if (row != first && box.x1 - box.x0 > 8)
            memcpy(row + box.x0, first + box.x0, (box.x1 - box.x0) * sizeof *row);
        else
            for (int x = box.x0; x < box.x1; x++)
                row[x] = pixel;
    }
    if (y == end && box.bottom % STEPS)
        blend_row(row, &box, box.bottom % STEPS);
}

void ts_boxes_add(TsBoxes *boxes, TsColour colour, int x0, int x1, double top, double bottom)
{
    const double steps = boxes->scale * STEPS;
    const Box box = boxes->pixels
                        ? place_box(boxes, colour, x0, x1, top, bottom)
                        : (Box){colour, x0, x1, (int)(top * steps + 0.5), (int)(bottom * steps + 0.5)};
    if (box.x0 >= box.x1 || box.top >= box.bottom)
        return;
    if (boxes->pixels)
        write_box(boxes, box);
    else
        g_array_append_val(boxes->waiting, box);
}

static void enter_device_space(const TsBoxes *boxes)
{
    cairo_save(boxes->cr);
    cairo_translate(boxes->cr, boxes->left, 0);
    cairo_scale(boxes->cr, 1 / boxes->scale, 1 / boxes->scale);
}

void ts_boxes_hatch(TsBoxes *boxes, TsColour colour, int x0, int x1, double top, double bottom)
{
    const int thickness = MAX((int)round(boxes->scale), 1);
    const int pitch = HATCH_PITCH * thickness;
    if (boxes->pixels) {
        const Box box = place_box(boxes, colour, x0, x1, top, bottom);
        const int corner = boxes->origin_x + (int)(boxes->origin_y + top * boxes->scale);
        for (int y = box.top / STEPS; y < box.bottom / STEPS; y++)
            for (int line = box.x0 - (box.x0 + y - corner) % pitch; line < box.x1; line += pitch)
                for (int x = MAX(line, box.x0); x < MIN(line + thickness, box.x1); x++)
                    boxes->pixels[(gsize)y * boxes->stride + x] = OPAQUE | colour;
        return;
    }
    const double y = top * boxes->scale;
    const int height = (int)((bottom - top) * boxes->scale);
    enter_device_space(boxes);
    cairo_rectangle(boxes->cr, x0, y, x1 - x0, height);
    cairo_clip(boxes->cr);
    for (int x = x0 - x0 % pitch; x < x1 + height; x += pitch) {
        cairo_move_to(boxes->cr, x + thickness, y);
        cairo_rel_line_to(boxes->cr, -height, height);
    }
    ts_set_colour(boxes->cr, colour, 1);
    cairo_set_line_width(boxes->cr, thickness / G_SQRT2);
    cairo_stroke(boxes->cr);
    cairo_restore(boxes->cr);
}

/* Along the tops and back along the bottoms, with a corner only where the height changes. */
static void trace_outline(cairo_t *cr, const Box *boxes, guint n)
{
    cairo_new_sub_path(cr);
    for (guint i = 0; i < n; i++) {
        if (i == 0 || boxes[i - 1].top != boxes[i].top)
            cairo_line_to(cr, boxes[i].x0, (double)boxes[i].top / STEPS);
        if (i == n - 1 || boxes[i + 1].top != boxes[i].top)
            cairo_line_to(cr, boxes[i].x1, (double)boxes[i].top / STEPS);
    }
    for (guint i = n; i-- > 0;) {
        if (i == n - 1 || boxes[i + 1].bottom != boxes[i].bottom)
            cairo_line_to(cr, boxes[i].x1, (double)boxes[i].bottom / STEPS);
        if (i == 0 || boxes[i - 1].bottom != boxes[i].bottom)
            cairo_line_to(cr, boxes[i].x0, (double)boxes[i].bottom / STEPS);
    }
}

static gint compare_colours(gconstpointer a, gconstpointer b)
{
    return TS_COMPARE(((const Box *)a)->colour, ((const Box *)b)->colour);
}

void ts_boxes_flush(TsBoxes *boxes)
{
    if (boxes->pixels) {
        cairo_surface_mark_dirty(cairo_get_group_target(boxes->cr));
        return;
    }
    g_array_sort(boxes->waiting, compare_colours);
    const Box *all = (const Box *)boxes->waiting->data;
    const guint n = boxes->waiting->len;
    enter_device_space(boxes);
    for (guint first = 0, next = 1; first < n; next++) {
        const gboolean keeps_colour = next < n && all[next].colour == all[first].colour;
        if (keeps_colour && all[next].x0 == all[next - 1].x1)
            continue;
        trace_outline(boxes->cr, all + first, next - first);
        if (!keeps_colour) {
            ts_set_colour(boxes->cr, all[first].colour, 1);
            cairo_fill(boxes->cr);
        }
        first = next;
    }
    cairo_restore(boxes->cr);
    g_array_set_size(boxes->waiting, 0);
}

void ts_boxes_end(TsBoxes *boxes)
{
    ts_boxes_flush(boxes);
    g_clear_pointer(&boxes->waiting, g_array_unref);
}
