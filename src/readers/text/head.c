/* A task's name may hold anything, so a head is read backwards from the colon after the time. */
#include "readers/text/head.h"

#include "base/units.h"

enum {
    MAX_HEAD_LENGTH = 256,
    TASK_COLUMN = 16,
    LATENCY_TASK_COLUMN = 8,
    MIN_FLAGS = 3,
    MAX_FLAGS = 9,
    MIN_REAL_TIME_FLAGS = 6,
    MIN_REPORT_FLAGS = 4, /* trace-cmd prints one more if its libtraceevent knows migrate-disable */
    MIN_UNSPACED_DIGITS = 12,
    /* The kernel's common_flags that TsEventFlags does not name. */
    HARD_IRQS_OFF = 0x02,
    PREEMPT_RESCHED = 0x20,
    BH_OFF = 0x80,
};

static const guint8 irq_state_flags[256] = {
    ['d'] = TS_EVENT_IRQS_OFF,
    ['D'] = TS_EVENT_IRQS_OFF | BH_OFF,
    ['b'] = BH_OFF,
    ['*'] = TS_EVENT_IRQS_OFF | HARD_IRQS_OFF,
    ['#'] = HARD_IRQS_OFF,
    ['X'] = HARD_IRQS_OFF,
};

static const guint8 resched_flags[256] = {
    ['N'] = TS_EVENT_NEED_RESCHED | PREEMPT_RESCHED,
    ['B'] = TS_EVENT_NEED_RESCHED | PREEMPT_RESCHED,
    ['n'] = TS_EVENT_NEED_RESCHED,
    ['L'] = TS_EVENT_NEED_RESCHED,
    ['p'] = PREEMPT_RESCHED,
    ['b'] = PREEMPT_RESCHED,
};

static const guint8 context_flags[256] = {
    ['h'] = TS_EVENT_IN_HARDIRQ, ['H'] = TS_EVENT_IN_HARDIRQ | TS_EVENT_IN_SOFTIRQ,
    ['s'] = TS_EVENT_IN_SOFTIRQ, ['Z'] = TS_EVENT_IN_NMI | TS_EVENT_IN_HARDIRQ,
    ['z'] = TS_EVENT_IN_NMI,     ['~'] = TS_EVENT_IN_NMI,
};

static gboolean is_flag(char c)
{
    return c == '.' || g_ascii_isalnum(c) || c == '*' || c == '#' || c == '~';
}

static gboolean is_time_char(char c)
{
    return ts_is_digit(c) || c == '.';
}

static gboolean is_tgid_padding(char c)
{
    return c == '-' || c == ' ';
}

static gboolean is_in_date(char c)
{
    return is_time_char(c) || c == '-' || c == ':' || c == ' ';
}

static gboolean is_misc_letter(char c)
{
    return c && strchr("KUHGgMESp", c);
}

static gboolean read_flags(TsText flags, TsLineHead *head)
{
    if (flags.length < MIN_FLAGS || flags.length > MAX_FLAGS || ts_is_digit(flags.bytes[0]))
        return FALSE;
    const guint8 *letters = (const guint8 *)flags.bytes;
    /* PREEMPT_RT puts a column for lazy preemption before the context. */
    const guint context = flags.length >= MIN_REAL_TIME_FLAGS && !context_flags[letters[2]] ? 3 : 2;
    head->has_flags = TRUE;
    head->header.flags =
        irq_state_flags[letters[0]] | resched_flags[letters[1]] | context_flags[letters[context]];
    if (context + 1 < flags.length)
        head->header.preempt_count = MAX(g_ascii_xdigit_value(letters[context + 1]), 0);
    return TRUE;
}

gboolean ts_take_fixed_point(TsText *text, gint64 unit, gint64 *ns, gint64 *resolution)
{
    static const gint64 powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    TsText rest = *text;
    guint64 whole;
    guint64 fraction = 0;
    gint64 step = 0;

    if (!ts_take_decimal(&rest, G_MAXINT64, &whole))
        return FALSE;
    if (ts_skip(&rest, ".")) {
        const gsize before = rest.length;
        if (!ts_take_decimal(&rest, G_MAXINT64, &fraction) || before - rest.length >= G_N_ELEMENTS(powers))
            return FALSE;
        step = (guint32)unit / (guint32)powers[before - rest.length];
    }
    if (__builtin_mul_overflow(whole, unit, ns) || __builtin_add_overflow(*ns, fraction * step, ns))
        return FALSE;
    *resolution = step;
    *text = rest;
    return TRUE;
}

/* "149.422790", "86400000000001", or the latency format's "862811us!". */
static gboolean take_last_time(TsText *text, TsLineHead *head)
{
    const gboolean is_microseconds = text->length && !ts_is_digit(ts_last_char(*text));
    if (is_microseconds) {
        text->length -= !ts_ends_with(*text, "us");
        if (!ts_skip_last(text, "us"))
            return FALSE;
    }
    TsText digits = ts_take_last_while(text, is_time_char);
    const gint64 unit = is_microseconds                            ? TS_NS_PER_US
                        : memchr(digits.bytes, '.', digits.length) ? TS_NS_PER_SECOND
                                                                   : 1;
    if (!ts_take_fixed_point(&digits, unit, &head->time, &head->resolution) || digits.length)
        return FALSE;
    if (is_microseconds)
        head->resolution = TS_NS_PER_US;
    return ts_skip_last_blanks(text);
}

static gboolean take_last_id(TsText *text, gint32 *id)
{
    guint64 number;
    if (!ts_take_last_decimal(text, G_MAXINT32, &number))
        return FALSE;
    *id = number;
    return TRUE;
}

/* perf has -1 for a task that is gone. */
static gboolean take_last_perf_id(TsText *text, gint32 *id)
{
    *id = TS_NO_PID;
    return ts_skip_last(text, "-1") || take_last_id(text, id);
}

/* "comm 201" or "comm 200/201", where `perf script -F` may have left out the name or the ids. */
static gboolean read_perf_task(TsText text, TsLineHead *head)
{
    TsText name = text;
    head->style = TS_STYLE_PERF;
    if (!take_last_perf_id(&name, &head->header.pid) ||
        (ts_skip_last(&name, "/") && !take_last_perf_id(&name, &head->tgid)) ||
        (!ts_skip_last_blanks(&name) && name.length)) {
        head->header.pid = head->tgid = TS_NO_PID;
        name = text;
        TsText event = head->body;
        ts_skip_blanks(&event);
        ts_take_while(&event, ts_is_digit);
        ts_skip_blanks(&event);
        /* Only perf's "system:event:" tells this from a damaged line of ftrace. */
        if (!ts_take_while(&event, ts_is_name_char).length || !ts_skip(&event, ":") ||
            !ts_take_while(&event, ts_is_name_char).length || !ts_skip(&event, ":") || head->cpu == TS_NO_CPU)
            return FALSE;
    }
    ts_skip_blanks(&name);
    head->comm = name;
    head->comm_column = TASK_COLUMN;
    return head->resolution != 0;
}

/* "instance: comm-136 (  136)", with or without its first and last parts. */
static gboolean read_ftrace_task(TsText text, gsize column_width, TsLineHead *head)
{
    if (ts_skip_last(&text, ")")) {
        take_last_id(&text, &head->tgid);
        ts_take_last_while(&text, is_tgid_padding);
        if (!ts_skip_last(&text, "("))
            return FALSE;
        ts_skip_last_blanks(&text);
    }
    if (!take_last_id(&text, &head->header.pid) || !ts_skip_last(&text, "-"))
        return FALSE;
    if (text.length > column_width) {
        TsText rest = text;
        TsText word = ts_take_while(&rest, ts_is_in_word);
        if (rest.length && ts_skip_last(&word, ":")) {
            head->instance = word;
            text = rest;
        }
    }
    ts_skip_blanks(&text);
    head->comm = text;
    head->comm_column = column_width;
    return TRUE;
}

/* "-0x25", which `trace-cmd report -R` prints in place of the letters. */
static gboolean take_last_raw_flags(TsText *text, TsLineHead *head)
{
    TsText rest = *text;
    const TsText digits = ts_take_last_while(&rest, ts_is_hex_digit);
    if (!digits.length || digits.length > 2 || !ts_skip_last(&rest, "-0x"))
        return FALSE;
    head->has_flags = TRUE;
    for (gsize i = 0; i < digits.length; i++)
        head->header.flags = head->header.flags << 4 | g_ascii_xdigit_value(digits.bytes[i]);
    *text = rest;
    return TRUE;
}

static gboolean take_last_cpu(TsText *text, TsLineHead *head)
{
    guint64 cpu;
    if (!ts_skip_last(text, "]") || !ts_take_last_decimal(text, TS_MAX_CPUS - 1, &cpu) ||
        !ts_skip_last(text, "["))
        return FALSE;
    head->cpu = cpu;
    ts_skip_last_blanks(text);
    return TRUE;
}

/* All that stands before the time. */
static gboolean read_usual_columns(TsText text, TsLineHead *head)
{
    guint64 cpu;
    const TsText before_time = text;
    TsText flags = ts_take_last_while(&text, is_flag);
    ts_skip_last_blanks(&text);
    if (ts_is_digit(ts_first_char(flags))) {
        /* The latency format's "0d..2.", or the tid of a perf sample that has no CPU. */
        if (!ts_take_decimal(&flags, TS_MAX_CPUS - 1, &cpu) || !flags.length)
            return read_perf_task(before_time, head);
        head->cpu = cpu;
        return read_flags(flags, head) && read_ftrace_task(text, LATENCY_TASK_COLUMN, head);
    }
    if ((flags.length && !read_flags(flags, head)) || !take_last_cpu(&text, head))
        return FALSE;
    const gboolean is_gone = !flags.length && (ts_ends_with(text, " -1") || ts_ends_with(text, "/-1"));
    return (!is_gone && read_ftrace_task(text, TASK_COLUMN, head)) ||
           (!flags.length && read_perf_task(text, head));
}

static gboolean read_raw_columns(TsText text, TsLineHead *head)
{
    guint64 cpu;
    if (!take_last_raw_flags(&text, head))
        return FALSE;
    if (!ts_take_last_decimal(&text, TS_MAX_CPUS - 1, &cpu))
        return take_last_cpu(&text, head) && read_ftrace_task(text, TASK_COLUMN, head);
    head->cpu = cpu;
    return ts_skip_last_blanks(&text) && read_ftrace_task(text, LATENCY_TASK_COLUMN, head);
}

/* perf's "misc" ("K") and "tod" ("2024-05-06 07:08:09.123456") stand between the CPU and the time. */
static gboolean read_wide_perf_columns(TsText text, TsLineHead *head)
{
    ts_take_last_while(&text, is_in_date);
    ts_take_last_while(&text, is_misc_letter);
    ts_skip_last_blanks(&text);
    return take_last_cpu(&text, head) && read_perf_task(text, head);
}

static gboolean read_columns(TsText text, TsLineHead *head)
{
    const TsLineHead timed = *head;
    if (read_usual_columns(text, head))
        return TRUE;
    *head = timed;
    if (read_raw_columns(text, head))
        return TRUE;
    *head = timed;
    return read_wide_perf_columns(text, head);
}

/* trace-cmd pads a bare time to 12 digits and puts no space before it, so the boot clock runs into the CPU or
 * the flags after 100 s. The flags may themselves end in digits. */
static gboolean take_last_unspaced_time(TsText *text, gint64 near, TsLineHead *head)
{
    TsText before = *text;
    TsText digits = ts_take_last_while(&before, ts_is_digit);
    gsize n_flags = 0;
    gsize min_flags = 0;

    TsText raw = before;
    const gsize n_hex_digits = ts_take_last_while(&raw, ts_is_hex_digit).length;
    if (ts_ends_with(raw, "-0x")) {
        n_flags = n_hex_digits;
        min_flags = 1;
    } else if (ts_last_char(before) != ']') {
        TsText flags = ts_take_last_while(&before, is_flag);
        ts_take_while(&flags, ts_is_digit);
        n_flags = flags.length;
        min_flags = MIN_REPORT_FLAGS;
    }
    for (; n_flags < min_flags && digits.length; n_flags++)
        ts_take(&digits, 1);

    guint64 time;
    TsText rest = digits;
    if (digits.length < MIN_UNSPACED_DIGITS || !ts_take_decimal(&rest, G_MAXINT64, &time))
        return FALSE;
    if (min_flags && n_flags == min_flags && digits.length > MIN_UNSPACED_DIGITS) {
        TsText shorter = {digits.bytes + 1, digits.length - 1};
        guint64 other = time;
        ts_take_decimal(&shorter, G_MAXINT64, &other);
        if (other == time || (near && ABS((gint64)other - near) < ABS((gint64)time - near))) {
            time = other;
            ts_take(&digits, 1);
        }
    }
    head->time = (gint64)time;
    head->resolution = 0;
    head->is_time_unspaced = TRUE;
    *text = ts_text_between(text->bytes, digits.bytes);
    return TRUE;
}

static gboolean read_time_and_columns(TsText text, gint64 near, TsLineHead *head)
{
    TsText columns = text;
    if (take_last_time(&columns, head))
        return read_columns(columns, head);
    return take_last_unspaced_time(&text, near, head) && read_columns(text, head);
}

static void reset(TsLineHead *head)
{
    *head = (TsLineHead){.comm = {"", 0}, .tgid = TS_NO_PID, .header.pid = TS_NO_PID, .cpu = TS_NO_CPU};
}

/* Takes the column up to the first bar that has "-pid" before it. */
static void take_graph_task(TsText *text, TsLineHead *head)
{
    for (gsize bar = 0; bar < MIN(text->length, 2 * TASK_COLUMN); bar++) {
        TsText column = {text->bytes, bar};
        gint32 pid;
        if (text->bytes[bar] != '|' || !ts_skip_last_blanks(&column) || !take_last_id(&column, &pid) ||
            !ts_skip_last(&column, "-"))
            continue;
        ts_skip_blanks(&column);
        head->comm = column;
        head->header.pid = pid;
        ts_take(text, bar + 1);
        return;
    }
}

/* "168.867775 |   0)    bash-136    |  d..2. |", where task and flags are optional. */
static gboolean parse_graph_head(TsText line, TsLineHead *head)
{
    guint64 cpu;
    ts_skip_blanks(&line);
    if (!ts_take_fixed_point(&line, TS_NS_PER_SECOND, &head->time, &head->resolution) || !head->resolution ||
        head->resolution > TS_NS_PER_US || !ts_skip(&line, " |") || !ts_skip_blanks(&line) ||
        !ts_take_decimal(&line, TS_MAX_CPUS - 1, &cpu) || !ts_skip(&line, ")"))
        return FALSE;
    head->style = TS_STYLE_GRAPH;
    head->cpu = cpu;
    take_graph_task(&line, head);
    head->body = line;

    ts_skip_blanks(&line);
    const TsText flags = ts_take_while(&line, is_flag);
    ts_skip_blanks(&line);
    if (ts_skip(&line, "|") && read_flags(flags, head))
        head->body = line;
    return TRUE;
}

gboolean ts_parse_line_head_near(TsText line, gint64 near, TsLineHead *head)
{
    if (line.length <= TASK_COLUMN || line.length > TS_MAX_LINE_LENGTH)
        return FALSE;
    reset(head);
    if (memchr(line.bytes, '|', TASK_COLUMN + 1) && parse_graph_head(line, head))
        return TRUE;

    const char *limit = line.bytes + MIN(line.length, MAX_HEAD_LENGTH);
    for (const char *colon = line.bytes + TS_MAX_COMM_LENGTH; (colon = memchr(colon, ':', limit - colon));
         colon++) {
        head->body = ts_text_between(colon + 1, ts_text_end(line));
        /* What is short enough to be a task's name is not taken for a head. */
        if (read_time_and_columns(ts_text_between(line.bytes, colon), near, head) &&
            colon - head->comm.bytes >= TS_MAX_COMM_LENGTH) {
            /* Only in the latency format does a name reach the line's start; else this is a comment. */
            return ts_skip_blanks(&head->body) &&
                   (line.bytes[0] != '#' || head->comm.length == LATENCY_TASK_COLUMN);
        }
        reset(head);
    }
    return FALSE;
}
