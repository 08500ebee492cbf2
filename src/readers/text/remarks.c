#include "readers/text/remarks.h"

#include "readers/reader.h"

static const struct {
    const char *label;
    const char *property;
} labelled_properties[] = {
    {" latency trace v1.1.5 on ", TS_PROPERTY_KERNEL},
    {"# os release : ", TS_PROPERTY_KERNEL},
    {"# hostname : ", TS_PROPERTY_HOST},
    {"# arch : ", TS_PROPERTY_MACHINE},
};

static gboolean take_cpu(TsText *text, TsRemark *remark)
{
    guint64 cpu;
    if (!ts_take_decimal(text, TS_MAX_CPUS - 1, &cpu))
        return FALSE;
    remark->cpu = cpu;
    return TRUE;
}

static gboolean take_cpu_count(TsText *text, TsRemark *remark)
{
    guint64 count;
    if (!ts_take_decimal(text, G_MAXUINT, &count))
        return FALSE;
    remark->n_cpus = count;
    return TRUE;
}

/* "CPU:1 [LOST 132 EVENTS]" or "CPU:1 [873 EVENTS DROPPED]", with or without the count or an instance's name.
 */
static gboolean read_loss(TsText text, TsRemark *remark)
{
    guint64 count;
    if (!ts_skip_past(&text, "CPU:") || !take_cpu(&text, remark) || !ts_skip(&text, " ["))
        return FALSE;
    ts_skip(&text, "LOST ");
    if (ts_take_decimal(&text, TS_MAX_LOST_EVENTS, &count))
        remark->count = count;
    ts_skip_blanks(&text);
    return ts_text_equals(text, "EVENTS]") || ts_text_equals(text, "EVENTS DROPPED]");
}

/* "entries-in-buffer/entries-written: 6465/21452", or the latency format's "us, #6465/21452". */
static gboolean read_totals(TsText text, TsRemark *remark)
{
    guint64 kept;
    guint64 written;
    if (!(ts_skip_past(&text, "/entries-written: ") || ts_skip_past(&text, " us, #")) ||
        !ts_take_decimal(&text, TS_MAX_LOST_EVENTS, &kept) || !ts_skip(&text, "/") ||
        !ts_take_decimal(&text, TS_MAX_LOST_EVENTS, &written))
        return FALSE;
    remark->n_kept = kept;
    remark->count = written > kept ? written - kept : 0;
    return TRUE;
}

static TsRemarkKind read_comment(TsText line, TsRemark *remark)
{
    TsText rest = line;
    if (ts_skip(&rest, "##### CPU ") && take_cpu(&rest, remark) && ts_starts_with(rest, " buffer started"))
        return TS_REMARK_CPU_STARTS;
    rest = line;
    if (ts_skip_past(&rest, "#P:") || ts_skip(&rest, "# nrcpus avail : "))
        take_cpu_count(&rest, remark);
    for (guint i = 0; i < G_N_ELEMENTS(labelled_properties) && !remark->property; i++) {
        remark->value = line;
        if (ts_skip_past(&remark->value, labelled_properties[i].label))
            remark->property = labelled_properties[i].property;
    }
    rest = line;
    if (ts_skip(&rest, "# event : name = "))
        remark->enabled_event = ts_text_before(ts_text_before(rest, ","), "/");
    if (read_totals(line, remark))
        return TS_REMARK_TOTALS;
    return TS_REMARK_OTHER;
}

/* function_graph draws a box around " 1)  <idle>-0  =>  wl-294" when a CPU's task changes. */
static gboolean is_graph_decoration(TsText line)
{
    return ts_starts_with(line, "----------") ||
           (ts_take_while(&line, ts_is_digit).length && ts_skip(&line, ") ") && ts_find(line, " => ") &&
            !ts_find(line, " | "));
}

/* `head` and `tail` put this between the files that they join. */
static gboolean is_file_name(TsText line)
{
    return ts_starts_with(line, "==> ") && ts_ends_with(line, " <==");
}

static TsRemarkKind read_remark(TsText line, TsRemark *remark)
{
    ts_skip_blanks(&line);
    if (line.length > TS_MAX_LINE_LENGTH)
        return TS_REMARK_NONE;
    if (ts_first_char(line) == '#')
        return read_comment(line, remark);
    if (read_loss(line, remark))
        return TS_REMARK_LOSS;
    if (!line.length || is_graph_decoration(line) || ts_text_equals(line, "\";") ||
        (ts_starts_with(line, "CPU ") && ts_ends_with(line, " is empty")) || is_file_name(line) ||
        ts_text_equals(line, "Dumping ftrace buffer:"))
        return TS_REMARK_OTHER;
    return ts_skip(&line, "cpus=") && take_cpu_count(&line, remark) ? TS_REMARK_OTHER : TS_REMARK_NONE;
}

gboolean ts_is_trace_header(TsText line)
{
    ts_skip_blanks(&line);
    return ts_starts_with(line, "# tracer: ") || (ts_skip(&line, "cpus=") && ts_is_digit(ts_first_char(line)));
}

TsRemark ts_parse_remark(TsText line)
{
    TsRemark remark = {.cpu = TS_NO_CPU, .count = TS_UNKNOWN_COUNT};
    remark.kind = read_remark(line, &remark);
    return remark;
}
