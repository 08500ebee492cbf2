#include "readers/text/pattern.h"

#include "base/units.h"
#include "readers/text/head.h"

enum {
    MAX_INNER_TEXT = 256, /* bounds the backtracking */
};

typedef struct {
    TsText text;
    guint64 number;
} Capture;

void ts_pattern_compile(TsPattern *pattern, const char *source)
{
    TsText rest = ts_text_of(source);
    for (TsPatternStep *step = pattern->steps;; step++) {
        g_assert(step < pattern->steps + TS_PATTERN_MAX_STEPS);
        *step = (TsPatternStep){ts_take(&rest, ts_text_before(rest, "%").length)};
        if (!ts_skip(&rest, "%"))
            return;
        step->conversion = *ts_take(&rest, 1).bytes;

        TsText key = step->literal;
        if (ts_skip(&rest, "{")) {
            step->name = ts_take_while(&rest, ts_is_name_char);
            ts_skip(&rest, "}");
        } else if (ts_skip_last(&key, "=")) {
            step->name = ts_take_last_while(&key, ts_is_name_char);
        }
    }
}

static gboolean match(const TsPatternStep *step, TsText text, Capture *capture);

static inline gboolean match_after(const TsPatternStep *step, TsText text, gsize length, Capture *capture)
{
    if (text.bytes[length] != step[1].literal.bytes[0])
        return FALSE;
    capture->text = ts_take(&text, length);
    return match(step + 1, text, capture + 1);
}

/* The longest text that could be a task's name wins, since a name may imitate what follows it. */
static gboolean match_text(const TsPatternStep *step, TsText text, Capture *capture)
{
    const gsize n_short = MIN(text.length, TS_MAX_COMM_LENGTH + 1);
    for (gsize length = n_short; length-- > 0;)
        if (match_after(step, text, length, capture))
            return TRUE;
    for (gsize length = n_short; length < MIN(text.length, MAX_INNER_TEXT); length++)
        if (match_after(step, text, length, capture))
            return TRUE;
    return FALSE;
}

/* A word ends at a space, or where the next literal could start. */
static TsText take_word(const TsPatternStep *step, TsText *text)
{
    const char stop = ts_first_char(step[1].literal);
    gsize length = 0;
    while (length < text->length && text->bytes[length] != ' ' && text->bytes[length] != stop)
        length++;
    return ts_take(text, length);
}

/* trace-cmd prints a negative priority as unsigned. */
static inline gboolean take_int(TsText *text, guint64 *number)
{
    ts_skip_blanks(text);
    const gboolean is_negative = ts_skip(text, "-");
    if (!ts_take_decimal(text, G_MAXUINT32, number))
        return FALSE;
    *number = (gint32)(is_negative ? -*number : *number);
    return TRUE;
}

static gboolean take_seconds(TsText *text, guint64 *number)
{
    gint64 ns;
    gint64 resolution;
    if (!ts_take_fixed_point(text, TS_NS_PER_SECOND, &ns, &resolution))
        return FALSE;
    *number = ns;
    return TRUE;
}

static gboolean match(const TsPatternStep *step, TsText text, Capture *capture)
{
    for (;; step++, capture++) {
        if (text.length < step->literal.length ||
            !ts_texts_equal(ts_take(&text, step->literal.length), step->literal))
            return FALSE;
        switch (step->conversion) {
        case '\0':
            return text.length == 0;
        case 'd':
            if (!take_int(&text, &capture->number))
                return FALSE;
            break;
        case 'x':
            if (!ts_take_hex(&text, &capture->number))
                return FALSE;
            break;
        case 't':
            if (!take_seconds(&text, &capture->number))
                return FALSE;
            break;
        case 'v':
        case 'w':
            capture->text = take_word(step, &text);
            break;
        case '*':
            capture->text = text;
            return !text.length || text.bytes[0] == ' ';
        case '_':
            ts_skip_blanks(&text);
            break;
        case '0':
        case '1':
        case '2':
            capture->number = step->conversion - '0';
            break;
        default:
            if (step[1].literal.length)
                return match_text(step, text, capture);
            capture->text = ts_take(&text, text.length);
        }
    }
}

static void add_function(TsLineEvent *event, TsText name, TsText text)
{
    const gsize min_address_digits = 8;
    TsText rest = text;
    guint64 address;
    if (text.length >= min_address_digits && ts_take_hex(&rest, &address) && !rest.length)
        ts_add_hex(event, name, address);
    else
        ts_draft_add_text(&event->draft, name, ts_text_before(text, "+0x0/"));
}

gboolean ts_pattern_read(const TsPattern *pattern, TsText payload, TsLineEvent *event)
{
    Capture captures[TS_PATTERN_MAX_STEPS];
    if (!match(pattern->steps, payload, captures))
        return FALSE;

    const Capture *capture = captures;
    for (const TsPatternStep *step = pattern->steps; step->conversion; step++, capture++) {
        if (step->conversion == '_' || (!step->name.length && step->conversion != '*'))
            continue;
        switch (step->conversion) {
        case 's':
        case 'w':
            ts_add_text(event, step->name, capture->text);
            break;
        case 'f':
            add_function(event, step->name, capture->text);
            break;
        case 'v':
            ts_add_value(event, step->name, capture->text);
            break;
        case 'x':
            ts_add_hex(event, step->name, capture->number);
            break;
        case '+':
            ts_add_text(event, step->name, capture->text);
            ts_add_pairs(event, capture->text);
            event->has_leftover = FALSE;
            break;
        case '*':
            if (capture->text.length)
                ts_add_pairs(event, capture->text);
            break;
        default:
            ts_draft_add_integer(&event->draft, step->name, (gint64)capture->number);
        }
    }
    return TRUE;
}
