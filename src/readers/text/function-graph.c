#include "readers/text/function-graph.h"

#include "base/units.h"
#include "readers/text/head.h"

enum {
    INDENT = 2,
};

static gboolean is_delay_mark(char c)
{
    return c && strchr(" +!#*@$", c);
}

/* Leaves `text` alone if the column is switched off. */
static void take_duration_column(TsText *text, TsGraphLine *line)
{
    TsText rest = *text;
    gint64 duration = -1;
    gint64 resolution;

    ts_take_while(&rest, is_delay_mark);
    if (ts_take_fixed_point(&rest, TS_NS_PER_US, &duration, &resolution) && !ts_skip(&rest, " us"))
        return;
    ts_skip_blanks(&rest);
    if (ts_skip(&rest, "|")) {
        line->duration = duration;
        *text = rest;
    }
}

gboolean ts_parse_graph_line(TsText text, TsGraphLine *line)
{
    *line = (TsGraphLine){.duration = -1};
    take_duration_column(&text, line);
    const gsize indent = ts_take_while(&text, ts_is_blank).length;
    line->depth = MAX(indent / INDENT, 1) - 1;

    if (ts_starts_with(text, "==========>") || ts_starts_with(text, "<==========")) {
        line->step = TS_GRAPH_ARROW;
        return TRUE;
    }
    if (ts_skip(&text, "/* ")) {
        line->step = TS_GRAPH_COMMENT;
        line->text = text;
        return ts_skip_last(&line->text, " */");
    }
    if (ts_skip(&text, "}")) {
        line->step = TS_GRAPH_EXIT;
        ts_skip(&text, " /* ");
        /* A return value may stand in the comment too, or alone. */
        line->text = ts_take_while(&text, ts_is_name_char);
        line->text.length *= ts_first_char(text) != '=';
        return TRUE;
    }
    line->text = ts_take_while(&text, ts_is_name_char);
    line->step = ts_find(text, ") {") ? TS_GRAPH_ENTRY : TS_GRAPH_LEAF;
    return line->text.length && (line->step == TS_GRAPH_ENTRY || ts_find(text, ");"));
}
