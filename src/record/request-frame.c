#include "record/request-frame.h"

#include "base/containers.h"
#include "base/error.h"
#include "record/frames.h"

#include <glib/gi18n-lib.h>

/* The body is a list of words that each end with a NUL, and begin with one of these. */
typedef enum {
    WORD_ARGUMENT = 'a',
    WORD_VARIABLE = 'e',
    WORD_FOLDER = 'f',
} WordKind;

static void append_words(GByteArray *frame, WordKind kind, char *const *words)
{
    for (; words && *words; words++) {
        g_byte_array_append(frame, &(guint8){kind}, 1);
        g_byte_array_append(frame, (const guint8 *)*words, strlen(*words) + 1);
    }
}

GByteArray *ts_request_frame_new(const TsRecordRequest *request)
{
    TsRecordRequest placeless = *request;
    placeless.folder = placeless.host = NULL;
    g_auto(GStrv) arguments = ts_record_request_arguments(&placeless);
    GByteArray *frame = g_byte_array_set_size(g_byte_array_new(), sizeof(TsFrameHeader));
    append_words(frame, WORD_ARGUMENT, arguments);
    if (request->surroundings) {
        append_words(frame, WORD_VARIABLE, request->surroundings->environment);
        append_words(frame, WORD_FOLDER, (char *[]){request->surroundings->folder, NULL});
    }
    const TsFrameHeader header = ts_frame_header(TS_FRAME_REQUEST, frame->len - sizeof header);
    memcpy(frame->data, &header, sizeof header);
    return frame;
}

/* NULL if there is none. */
static GStrv list_words(const char *body, gsize size, WordKind kind)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *word = body; word < body + size; word += strlen(word) + 1)
        if (*word == (char)kind)
            g_strv_builder_add(builder, word + 1);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return words && *words ? g_steal_pointer(&words) : NULL;
}

static TsRecordRequest *parse_body(const char *body, gsize size, GError **error)
{
    g_auto(GStrv) arguments = list_words(body, size, WORD_ARGUMENT);
    g_auto(GStrv) folders = list_words(body, size, WORD_FOLDER);
    TsRecordRequest *request = ts_record_request_parse_placeless(
        arguments ? (const char *const *)arguments : (const char *[]){NULL}, error);
    if (request)
        request->surroundings = TS_NEW(TsSurroundings, .folder = folders ? g_strdup(folders[0]) : NULL,
                                       .environment = list_words(body, size, WORD_VARIABLE));
    return request;
}

TsRecordRequest *ts_request_frame_read(GInputStream *input, GError **error)
{
    TsFrameHeader header = {0};
    gsize got;
    if (!g_input_stream_read_all(input, &header, sizeof header, &got, NULL, error) || got == 0)
        return NULL;
    const gsize size = GUINT32_FROM_LE(header.size);
    if (got == sizeof header && header.kind == TS_FRAME_REQUEST && size <= TS_MAX_FRAME_BYTES) {
        g_autofree char *body = g_malloc0(size + 1);
        if (!g_input_stream_read_all(input, body, size, &got, NULL, error))
            return NULL;
        if (got == size)
            return parse_body(body, size, error);
    }
    ts_fail(error, TS_ERROR_USAGE, _("The request is damaged."));
    return NULL;
}
