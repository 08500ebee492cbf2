#include "readers/text/body.h"

#include "readers/text/forms.h"
#include "readers/text/function-graph.h"

enum {
    MAX_NAME_LENGTH = 128
};

/* One line's reading. */
typedef struct {
    TsBodyReader *reader;
    TsDraft *draft;
    const TsLineHead *head;
    TsLineEnd end;
    TsText *below;
    guint64 *n_lines;
} Line;

TsBodyReader *ts_body_reader_new(TsStreamWriter *stream, const TsDialect *dialect)
{
    return TS_NEW(TsBodyReader, .writer = ts_draft_writer_new(stream->store), .dialect = dialect,
                  .stream = stream, .name = g_string_new(NULL), .frames = g_string_new(NULL));
}

void ts_body_reader_free(TsBodyReader *reader)
{
    ts_draft_writer_free(reader->writer);
    g_string_free(reader->name, TRUE);
    g_string_free(reader->frames, TRUE);
    g_free(reader);
}

static void begin_event(const Line *line, TsText name)
{
    TsDraft *draft = line->draft;
    draft->name = name;
    draft->flags = line->head->has_flags ? TS_CLASS_HAS_FLAGS : 0;
    draft->header = line->head->header;
    draft->time = line->head->time;
    draft->cpu = line->head->cpu;
    draft->n_values = 0;
    line->reader->event.has_leftover = FALSE;
    line->reader->event.n_decoded = 0;
}

static void add_context(const Line *line, const char *name, TsText text)
{
    if (text.length)
        ts_draft_add_text(line->draft, ts_text_of(name), text)->flags = TS_FIELD_CONTEXT;
}

static gboolean finish_event(const Line *line)
{
    add_context(line, "_instance", line->head->instance);
    ts_draft_writer_append(line->reader->writer, line->reader->stream, line->draft);
    return TRUE;
}

gboolean ts_may_be_frame(TsText text)
{
    if (ts_first_char(text) == '\t')
        return TRUE;
    ts_skip(&text, " ");
    return ts_starts_with(text, "=> ");
}

/* "=> name", "=> name (address)", or perf's "address name+0x1c (object)". */
static gboolean parse_frame(TsText text, TsLineStyle style, TsText *function, gboolean *is_address)
{
    TsLineHead head;
    guint64 address;
    if (text.length > TS_MAX_LINE_LENGTH || ts_parse_line_head(text, &head))
        return FALSE;
    ts_skip_blanks(&text);
    const char *begin = text.bytes;
    if (style == TS_STYLE_PERF ? !ts_take_hex(&text, &address) : !ts_skip(&text, "=> "))
        return FALSE;
    const TsText digits = ts_text_between(begin, text.bytes);
    ts_skip_blanks(&text);
    *function = ts_text_before(ts_text_before(ts_text_before(text, " ("), " <"), "+0x");
    *is_address = style == TS_STYLE_PERF && (!function->length || ts_text_equals(*function, "[unknown]"));
    if (*is_address)
        *function = digits;
    return TRUE;
}

static TsText take_frames(const Line *line)
{
    GString *frames = g_string_truncate(line->reader->frames, 0);
    TsText function;
    gboolean is_address;
    for (TsText rest = *line->below;
         ts_may_be_frame(rest) &&
         parse_frame(ts_take_line(&rest), line->head->style, &function, &is_address);) {
        if (frames->len + function.length < TS_DRAFT_MAX_TEXT) {
            g_string_append(frames, frames->len ? "\n" : "");
            g_string_append(frames, is_address ? "0x" : "");
            g_string_append_len(frames, function.bytes, function.length);
        }
        *line->below = rest;
        ++*line->n_lines;
    }
    return (TsText){frames->str, frames->len};
}

static gboolean read_stack(const Line *line, TsText name)
{
    begin_event(line, name);
    ts_draft_add_text(line->draft, ts_text_of("caller"), take_frames(line));
    return finish_event(line);
}

static gboolean read_marker(const Line *line, const char *name, TsText text)
{
    begin_event(line, ts_text_of(name));
    ts_draft_add_text(line->draft, ts_text_of("buf"), text);
    return finish_event(line);
}

static void add_call(const Line *line, const char *name, const TsGraphLine *call)
{
    begin_event(line, ts_text_of(name));
    if (call->text.length)
        ts_draft_add_text(line->draft, ts_text_of("func"), call->text);
    ts_draft_add_integer(line->draft, ts_text_of("depth"), call->depth);
}

static gboolean read_call(const Line *line, const TsGraphLine *call)
{
    const gint64 duration = MAX(call->duration, 0);
    gint64 calltime = line->head->time - duration;
    gint64 rettime = line->head->time;

    if (call->step == TS_GRAPH_LEAF) {
        calltime = rettime;
        if (__builtin_add_overflow(calltime, duration, &rettime))
            return FALSE;
    }
    if (call->step != TS_GRAPH_EXIT) {
        add_call(line, "funcgraph_entry", call);
        finish_event(line);
    }
    if (call->step == TS_GRAPH_ENTRY)
        return TRUE;

    add_call(line, "funcgraph_exit", call);
    /* Rounded down as the times around it are, so that it does not pass the CPU's next event. */
    if (call->step == TS_GRAPH_LEAF)
        line->draft->time = rettime - duration % MAX(line->head->resolution, 1);
    if (call->duration >= 0) {
        ts_draft_add_integer(line->draft, ts_text_of("calltime"), calltime);
        ts_draft_add_integer(line->draft, ts_text_of("rettime"), rettime);
    }
    return finish_event(line);
}

/* A wakeup tracer keeps a state's place among the letters. */
static void restore_state_index(TsValue *state)
{
    static const char letters[] = "RSDTtXZPI";
    const char *letter = state && state->type == TS_FIELD_TEXT && state->bytes.length == 1
                             ? memchr(letters, state->bytes.bytes[0], sizeof letters - 1)
                             : NULL;
    if (letter)
        *state = (TsValue){state->name, TS_FIELD_SIGNED, .integer = letter - letters};
}

/* It keeps a priority in a byte, where the -1 of a deadline task is 255. */
static void restore_priority(TsValue *prio)
{
    if (prio && prio->type == TS_FIELD_SIGNED && prio->integer == G_MAXUINT8)
        prio->integer = -1;
}

/* What differs from the binary form though it has the same name. */
static void restore_values(const Line *line, TsText name)
{
    TsValue *value;
    if (ts_text_equals(name, "sched_switch")) {
        /* trace-cmd's letters are older than the idle state. */
        value = ts_draft_find(line->draft, ts_text_of("prev_state"));
        if (value && value->type == TS_FIELD_TEXT && ts_text_equals(value->bytes, "W"))
            value->bytes = ts_text_of("I");
    } else if (ts_text_equals(name, "context_switch") || ts_text_equals(name, "wakeup")) {
        restore_state_index(ts_draft_find(line->draft, ts_text_of("prev_state")));
        restore_state_index(ts_draft_find(line->draft, ts_text_of("next_state")));
    } else if (ts_ends_with(name, "_stack")) {
        /* `trace-cmd report -R` prints the addresses byte by byte. */
        const TsValue *size = ts_draft_find(line->draft, ts_text_of("size"));
        value = ts_draft_find(line->draft, ts_text_of("caller"));
        if (value && value->type == TS_FIELD_ARRAY)
            value->element_size = size && (guint64)size->integer == value->bytes.length / 4 ? 4 : 8;
    }
}

static gboolean read_fields(const Line *line, TsText name, TsText payload)
{
    const TsText short_name = line->head->style == TS_STYLE_PERF ? ts_text_after_last(name, ':') : name;

    begin_event(line, name);
    const TsPayloadFit fit = ts_read_payload(short_name, payload, &line->reader->event);
    if (fit == TS_PAYLOAD_BROKEN || (fit == TS_PAYLOAD_OTHER && line->end == TS_LINE_UNENDED))
        return FALSE;
    restore_values(line, short_name);
    if (line->reader->event.has_leftover)
        add_context(line, "_text", payload);
    if (line->head->style == TS_STYLE_PERF)
        add_context(line, "callstack_kernel", take_frames(line));
    return finish_event(line);
}

static gboolean read_named(const Line *line, TsText name, TsText payload)
{
    TsGraphLine call;
    /* Without symbols, old kernels print "0" for tracing_mark_write. */
    if (ts_text_equals(name, "tracing_mark_write") || ts_text_equals(name, "0")) {
        ts_skip(&payload, " ");
        return read_marker(line, "tracing_mark_write", payload);
    }
    if (ts_starts_with(name, "funcgraph_e") && ts_parse_graph_line(payload, &call) &&
        call.step <= TS_GRAPH_LEAF)
        return read_call(line, &call);
    ts_skip_blanks(&payload);
    if (ts_ends_with(name, "_stack") && ts_first_char(payload) == '<')
        return read_stack(line, name);
    return read_fields(line, name, payload);
}

static void read_arguments(const Line *line, TsText rest)
{
    add_context(line, "_text", rest);
    guint64 value;
    do {
        const TsText name = ts_take_while(&rest, ts_is_name_char);
        if (name.length == 0 || !ts_skip(&rest, ": ") || !ts_take_hex(&rest, &value))
            return;
        ts_draft_add_integer(line->draft, name, (gint64)value);
    } while (ts_skip_past(&rest, ", "));
}

/* The kernel prints "sys_read(fd: 3, ...)" and "sys_read -> 0x1". */
static gboolean read_system_call(const Line *line, TsText call, TsText rest)
{
    const gboolean is_exit = ts_skip(&rest, " -> ");
    guint64 result;
    if (is_exit ? !ts_take_hex(&rest, &result) : !ts_skip(&rest, "(") || !ts_skip_last(&rest, ")"))
        return FALSE;

    GString *name = g_string_assign(line->reader->name, is_exit ? "sys_exit_" : "sys_enter_");
    g_string_append_len(name, call.bytes, call.length);
    begin_event(line, (TsText){name->str, name->len});
    if (is_exit)
        ts_draft_add_integer(line->draft, ts_text_of("ret"), (gint64)result);
    else
        read_arguments(line, rest);
    return finish_event(line);
}

/* A line that a tracer prints in a form of its own. */
static gboolean read_tracer_line(const Line *line, TsText body)
{
    static const char *const names[] = {"timerlat", "osnoise", "wakeup", "context_switch"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        TsDraft *draft = line->draft;
        begin_event(line, ts_text_of(names[i]));
        if (ts_read_payload(draft->name, body, &line->reader->event) != TS_PAYLOAD_KNOWN)
            continue;
        if (line->reader->dialect->tracer_tells_switches && ts_text_equals(draft->name, "context_switch")) {
            draft->name = ts_text_of("sched_switch");
            restore_priority(ts_draft_find(draft, ts_text_of("prev_prio")));
            restore_priority(ts_draft_find(draft, ts_text_of("next_prio")));
        }
        restore_values(line, draft->name);
        return finish_event(line);
    }
    return FALSE;
}

static gboolean take_name(TsText *text, TsText *name)
{
    *name = ts_take_while(text, ts_is_name_char);
    return name->length > 0 && name->length <= MAX_NAME_LENGTH;
}

static gboolean read_ftrace(const Line *line, TsText body)
{
    /* The column of `trace-cmd report --ts-diff`. */
    if (ts_starts_with(body, "(+") && ts_skip_past(&body, ")"))
        ts_skip_blanks(&body);
    if (ts_starts_with(body, "<stack trace"))
        return read_stack(line, ts_text_of("kernel_stack"));
    if (ts_starts_with(body, "<user stack trace"))
        return read_stack(line, ts_text_of("user_stack"));

    TsText rest = body;
    TsText name;
    if ((ts_is_digit(ts_first_char(body)) || ts_first_char(body) == '#') && read_tracer_line(line, body))
        return TRUE;
    if (!take_name(&rest, &name))
        return FALSE;
    if (ts_skip(&rest, ":"))
        return read_named(line, name, rest);
    const gboolean is_lone_function =
        !rest.length && line->reader->dialect->has_tracer && line->end == TS_LINE_ENDED;
    if (is_lone_function || ts_find(ts_text_before(rest, ":"), " <-"))
        return read_fields(line, ts_text_of("function"), body);
    /* The function that wrote a marker or message may have its offset, module and address after it. */
    if ((ts_starts_with(rest, "+0x") || ts_starts_with(rest, " <") || ts_starts_with(rest, " [")) &&
        ts_skip_past(&rest, ":"))
        return read_named(line, name, rest);
    return ts_skip(&name, "sys_") && read_system_call(line, name, rest);
}

static gboolean is_in_perf_name(char c)
{
    return g_ascii_isgraph(c);
}

static gboolean read_perf(const Line *line, TsText body)
{
    TsText after_period = body;
    if (ts_take_while(&after_period, ts_is_digit).length && ts_skip_blanks(&after_period))
        body = after_period;
    TsText name = ts_take_while(&body, is_in_perf_name);
    TsText payload = body;
    /* A sample's address is all that it says. */
    if (line->reader->dialect->has_address_column && ts_skip_last_address_column(&payload) && payload.length)
        body = payload;
    ts_skip_blanks(&body);
    return ts_skip_last(&name, ":") && name.length && name.length <= MAX_NAME_LENGTH &&
           read_fields(line, name, body);
}

static gboolean read_graph(const Line *line, TsText body)
{
    TsGraphLine call;
    if (!ts_parse_graph_line(body, &call))
        return FALSE;
    if (call.step != TS_GRAPH_COMMENT)
        return call.step == TS_GRAPH_ARROW || read_call(line, &call);

    TsText rest = call.text;
    TsText name;
    if (take_name(&rest, &name) && ts_skip(&rest, ":") && (!rest.length || ts_first_char(rest) == ' '))
        return read_named(line, name, rest);
    return ts_starts_with(call.text, "<stack trace") ? read_stack(line, ts_text_of("kernel_stack"))
                                                     : read_marker(line, "print", call.text);
}

gboolean ts_body_reader_read(TsBodyReader *reader, const TsLineHead *head, TsLineEnd end, TsText *below,
                             guint64 *n_lines)
{
    Line line = {reader, &reader->event.draft, head, end, below};
    line.n_lines = n_lines;
    if (head->style == TS_STYLE_FTRACE)
        return read_ftrace(&line, head->body);
    return head->style == TS_STYLE_PERF ? read_perf(&line, head->body) : read_graph(&line, head->body);
}
