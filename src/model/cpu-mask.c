#include "model/cpu-mask.h"

#define HEX_GROUP_DIGITS 8

static void add_bits(GArray *cpus, guint64 bits, guint64 first_cpu)
{
    for (; bits; bits &= bits - 1) {
        const guint64 cpu = first_cpu + __builtin_ctzll(bits);
        if (cpu < TS_MAX_CPUS)
            g_array_append_val(cpus, (guint){cpu});
    }
}

static void add_hex(GArray *cpus, TsText text)
{
    guint64 first_cpu = 0;
    for (gsize i = text.length; i-- > 0;) {
        if (g_ascii_isxdigit(text.bytes[i])) {
            add_bits(cpus, g_ascii_xdigit_value(text.bytes[i]), first_cpu);
            first_cpu += 4;
        }
    }
}

static guint take_number(TsText text, gsize *at)
{
    guint number = 0;
    for (; *at < text.length && g_ascii_isdigit(text.bytes[*at]); ++*at)
        number = MIN(number * 10 + g_ascii_digit_value(text.bytes[*at]), TS_MAX_CPUS);
    return number;
}

static void add_list(GArray *cpus, TsText text)
{
    for (gsize at = 0; at < text.length && g_ascii_isdigit(text.bytes[at]); at++) {
        const guint first = take_number(text, &at);
        guint last = first;
        if (at < text.length && text.bytes[at] == '-') {
            at++;
            last = take_number(text, &at);
        }
        for (guint cpu = first; cpu <= last && cpu < TS_MAX_CPUS && cpus->len < TS_MAX_CPUS; cpu++)
            g_array_append_val(cpus, cpu);
    }
}

gboolean ts_text_can_be_cpu_list(TsText text)
{
    for (gsize at = 0; at < text.length; at++) {
        const gsize first = at;
        take_number(text, &at);
        const gsize n_digits = at - first;
        if (n_digits == 0 || n_digits >= HEX_GROUP_DIGITS || (n_digits > 1 && text.bytes[first] == '0') ||
            (at < text.length && text.bytes[at] != ',' && text.bytes[at] != '-'))
            return FALSE;
    }
    return TRUE;
}

void ts_event_cpu_mask(const TsEvent *event, const TsField *field, TsMaskText form, GArray *cpus)
{
    g_array_set_size(cpus, 0);
    if (!field)
        return;
    if (ts_field_is_integer(field) && form == TS_MASK_TEXT_IS_LIST) {
        add_bits(cpus, 1, ts_event_int(event, field, 0));
    } else if (ts_field_is_integer(field)) {
        add_bits(cpus, ts_event_int(event, field, 0), 0);
    } else if (field->type == TS_FIELD_ARRAY) {
        const guint width = 8 * MIN(field->element_size, sizeof(guint64));
        for (guint i = 0; width > 0 && i < ts_event_array_length(event, field); i++)
            add_bits(cpus, ts_event_array_at(event, field, i) & G_MAXUINT64 >> (64 - width),
                     (guint64)i * width);
    } else if (form == TS_MASK_TEXT_IS_LIST) {
        add_list(cpus, ts_event_text(event, field));
    } else {
        add_hex(cpus, ts_event_text(event, field));
    }
}
