#include "readers/text/line-layout.h"

#include "readers/text/remarks.h"

static gboolean is_space(char c)
{
    return g_ascii_isspace(c);
}

TsText ts_text_start(TsText text)
{
    return (TsText){text.bytes, MIN(text.length, TS_MAX_PREAMBLE)};
}

static gboolean is_web_page(TsText file)
{
    const gsize length = strlen("<!doctype html");
    file = ts_text_start(file);
    ts_take_while(&file, is_space);
    return file.length >= length && (g_ascii_strncasecmp(file.bytes, "<!doctype html", length) == 0 ||
                                     g_ascii_strncasecmp(file.bytes, "<html", strlen("<html")) == 0);
}

static TsTextLayout find_block(TsText text, gboolean is_page)
{
    const TsText none = {ts_text_end(text), 0};
    TsTextLayout layout = {.preamble = text, .events = none, .rest = none, .is_page = is_page};
    TsText rest = {text.bytes, MIN(text.length, is_page ? TS_MAX_PAGE_PREAMBLE : TS_MAX_PREAMBLE)};
    TsLineHead head;

    while (rest.length) {
        const TsText line = ts_take_line(&rest);
        if (ts_parse_line_head(line, &head)) {
            layout.preamble = ts_text_between(text.bytes, line.bytes);
            layout.events = ts_text_between(line.bytes, ts_text_end(text));
            layout.style = head.style;
            break;
        }
        layout.has_header |= ts_is_trace_header(line);
    }
    return layout;
}

TsTextLayout ts_find_text_layout(TsText file)
{
    ts_skip(&file, TS_BYTE_ORDER_MARK);
    return find_block(file, is_web_page(file));
}

void ts_end_text_block(TsTextLayout *layout)
{
    for (TsText rest = layout->events; layout->is_page && ts_skip_past(&rest, "</script>");) {
        TsText before = ts_text_between(layout->events.bytes, rest.bytes - strlen("</script>"));
        ts_skip_last_blanks(&before);
        if (ts_last_char(before) == '\n') {
            layout->events = before;
            layout->rest = rest;
            return;
        }
    }
}

TsTextLayout ts_find_next_text_block(const TsTextLayout *layout)
{
    return find_block(layout->rest, layout->is_page);
}

gboolean ts_take_event_line(TsText *text, TsText *line, TsLineHead *head)
{
    while (text->length) {
        *line = ts_take_line(text);
        if (ts_parse_line_head(*line, head))
            return TRUE;
    }
    return FALSE;
}
