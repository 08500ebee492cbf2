#include "draw/sheet.h"

#include "base/error.h"
#include "draw/boxes.h"
#include "draw/svg-text.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n-lib.h>
#include <math.h>
#include <zlib.h>

/* The signature and the IHDR chunk. */
#define PNG_HEADER_LENGTH 33

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const TsSheet *sheet, double width, double height)
{
    if (sheet->format == TS_PICTURE_PNG)
        return cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int)width, (int)height);
    if (sheet->format == TS_PICTURE_PDF) {
        cairo_surface_t *pdf = cairo_pdf_surface_create_for_stream(append_bytes, sheet->bytes, width, height);
        cairo_pdf_surface_set_metadata(pdf, CAIRO_PDF_METADATA_CREATE_DATE, "");
        return pdf;
    }
    cairo_surface_t *svg = cairo_svg_surface_create_for_stream(append_bytes, sheet->bytes, width, height);
    cairo_svg_surface_set_document_unit(svg, sheet->size.millimetres ? CAIRO_SVG_UNIT_PT : CAIRO_SVG_UNIT_PX);
    ts_svg_text_collect(svg);
    return svg;
}

TsSheet ts_sheet_new(TsPictureFormat format, TsSheetSize size)
{
    TsSheet sheet = {.format = format, .size = size, .bytes = g_string_new("")};
    const gboolean is_in_points = size.millimetres && format != TS_PICTURE_PNG;
    const double factor = is_in_points ? size.millimetres * TS_POINTS_PER_MM / size.width : size.scale;
    const double width = size.width * factor;
    const double height = size.height * factor;
    cairo_surface_t *surface =
        new_surface(&sheet, is_in_points ? width : ceil(width), is_in_points ? height : ceil(height));
    sheet.cr = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_scale(sheet.cr, factor, factor);
    if (is_in_points)
        ts_boxes_set_scale(sheet.cr, size.scale);
    return sheet;
}

void ts_sheet_clear(TsSheet *sheet)
{
    cairo_destroy(sheet->cr);
    g_string_free(sheet->bytes, TRUE);
}

static gboolean check_status(cairo_status_t status, GError **error)
{
    return status == CAIRO_STATUS_SUCCESS ||
           ts_fail(error, TS_ERROR_OUTPUT, _("The picture cannot be drawn: %s"),
                   cairo_status_to_string(status));
}

gboolean ts_sheet_check(const TsSheet *sheet, GError **error)
{
    return check_status(cairo_status(sheet->cr), error);
}

/* Cairo has no call for the pHYs chunk, from which a document takes an image's size. */
static void insert_density(GString *png, TsSheetSize size)
{
    const guint32 per_metre = GUINT32_TO_BE((guint32)round(size.width * size.scale / size.millimetres * 1000));
    struct __attribute__((packed)) {
        guint32 length;
        char type[4];
        guint32 x, y;
        guint8 is_in_metres;
        guint32 checksum;
    } chunk = {GUINT32_TO_BE(9), {'p', 'H', 'Y', 's'}, per_metre, per_metre, TRUE};
    const guint32 checksum = crc32(0, (const Bytef *)&chunk + sizeof chunk.length, sizeof chunk.type + 9);
    chunk.checksum = GUINT32_TO_BE(checksum);
    g_string_insert_len(png, PNG_HEADER_LENGTH, (const char *)&chunk, sizeof chunk);
}

/* Cairo names the outermost group by how many surfaces the process has made. */
static void complete_svg(GString *svg, cairo_surface_t *surface)
{
    const char *id = strstr(svg->str, " id=\"surface");
    if (id)
        g_string_erase(svg, id - svg->str, (gssize)strcspn(id, ">"));
    g_autofree char *with_text = ts_svg_text_insert(surface, svg->str);
    g_string_assign(svg, with_text);
}

gboolean ts_sheet_finish(TsSheet *sheet, GError **error)
{
    cairo_surface_t *surface = cairo_get_target(sheet->cr);
    if (!ts_sheet_check(sheet, error) ||
        (sheet->format == TS_PICTURE_PNG &&
         !check_status(cairo_surface_write_to_png_stream(surface, append_bytes, sheet->bytes), error)))
        return FALSE;
    cairo_surface_finish(surface);
    if (sheet->format == TS_PICTURE_PNG && sheet->size.millimetres)
        insert_density(sheet->bytes, sheet->size);
    if (sheet->format == TS_PICTURE_SVG)
        complete_svg(sheet->bytes, surface);
    return check_status(cairo_surface_status(surface), error);
}
