#include "store/event.h"

#include <math.h>

const char *ts_class_short_name(const TsClass *klass)
{
    const char *colon = strrchr(klass->name, ':');
    return colon ? colon + 1 : klass->name;
}

/* Takes the next of "a|b|c" and moves `spellings` past it. */
static TsText next_spelling(const char **spellings)
{
    const TsText spelling = {*spellings, strcspn(*spellings, "|")};
    *spellings += spelling.length + (spelling.bytes[spelling.length] == '|');
    return spelling;
}

gboolean ts_spellings_contain(const char *spellings, const char *name)
{
    while (spellings && *spellings) {
        const TsText spelling = next_spelling(&spellings);
        const gboolean is_prefix = spelling.length > 0 && spelling.bytes[spelling.length - 1] == '*';
        if (is_prefix ? strncmp(name, spelling.bytes, spelling.length - 1) == 0
                      : ts_text_equals(spelling, name))
            return TRUE;
    }
    return FALSE;
}

gboolean ts_class_matches(const TsClass *klass, const char *spellings)
{
    return klass->count > 0 && ts_spellings_contain(spellings, ts_class_short_name(klass));
}

static const TsField *find_field(const TsClass *klass, const char *spellings, TsFieldFlags context)
{
    while (*spellings) {
        const TsText spelling = next_spelling(&spellings);
        for (guint i = 0; i < klass->n_fields; i++)
            if ((klass->fields[i].flags & TS_FIELD_CONTEXT) == context &&
                ts_text_equals(spelling, klass->fields[i].name))
                return &klass->fields[i];
    }
    return NULL;
}

const TsField *ts_class_find_field(const TsClass *klass, const char *spellings)
{
    const TsField *field = find_field(klass, spellings, 0);
    return field ? field : find_field(klass, spellings, TS_FIELD_CONTEXT);
}

double ts_event_real(const TsEvent *event, const TsField *field)
{
    if (!ts_field_is_number(field) || !ts_event_holds(event, field))
        return NAN;
    const gint64 bits = ts_load_integer(event->record + field->offset, field->size,
                                        field->type == TS_FIELD_SIGNED, ts_event_is_swapped(event));
    if (field->type != TS_FIELD_REAL)
        return field->type == TS_FIELD_SIGNED ? (double)bits : (double)(guint64)bits;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

TsText ts_event_locate(const TsEvent *event, const TsField *field)
{
    const guint8 *at = event->record + field->offset;
    const gboolean swapped = ts_event_is_swapped(event);
    guint64 offset = field->offset;
    guint64 length = field->size;
    switch (field->place) {
    case TS_PLACE_INLINE:
        break;
    case TS_PLACE_TAIL:
        length = event->size - offset;
        break;
    case TS_PLACE_DATA_LOC:
    case TS_PLACE_REL_LOC: {
        const guint32 locator = ts_load_integer(at, sizeof locator, FALSE, swapped);
        offset = (locator & 0xffff) + (field->place == TS_PLACE_REL_LOC ? offset + sizeof locator : 0);
        length = locator >> 16;
        break;
    }
    case TS_PLACE_LOCATOR:
        offset = ts_load_integer(at + offsetof(TsLocator, offset), sizeof(guint32), FALSE, swapped);
        length = ts_load_integer(at + offsetof(TsLocator, length), sizeof(guint32), FALSE, swapped);
        break;
    }
    if (offset > event->size)
        return (TsText){"", 0};
    return (TsText){(const char *)event->record + offset, MIN(length, event->size - offset)};
}

TsText ts_event_text(const TsEvent *event, const TsField *field)
{
    TsText text = ts_event_bytes(event, field && field->type == TS_FIELD_TEXT ? field : NULL);
    text.length = strnlen(text.bytes, text.length);
    return text;
}

guint ts_event_array_length(const TsEvent *event, const TsField *field)
{
    return field && field->type == TS_FIELD_ARRAY ? ts_event_bytes(event, field).length / field->element_size
                                                  : 0;
}

gint64 ts_event_array_at(const TsEvent *event, const TsField *field, guint index)
{
    g_return_val_if_fail(index < ts_event_array_length(event, field), 0);
    const guint8 *elements = (const guint8 *)ts_event_bytes(event, field).bytes;
    return ts_load_integer(elements + (gsize)index * field->element_size, field->element_size,
                           field->flags & TS_FIELD_SIGNED_ELEMENTS, ts_event_is_swapped(event));
}

static void append_integer(const TsField *field, gint64 value, GString *out)
{
    if (field->flags & TS_FIELD_HEX)
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", value);
    else if (field->type == TS_FIELD_SIGNED || field->flags & TS_FIELD_SIGNED_ELEMENTS)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, value);
    else
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, (guint64)value);
}

void ts_event_append_value(const TsEvent *event, const TsField *field, GString *out)
{
    switch (field->type) {
    case TS_FIELD_SIGNED:
    case TS_FIELD_UNSIGNED:
        if (ts_event_holds(event, field))
            append_integer(field, ts_event_int(event, field, 0), out);
        break;
    case TS_FIELD_REAL:
        g_string_append_printf(out, "%.15g", ts_event_real(event, field));
        break;
    case TS_FIELD_TEXT: {
        const TsText text = ts_event_text(event, field);
        g_string_append_len(out, text.bytes, text.length);
        break;
    }
    case TS_FIELD_ARRAY:
        g_string_append_c(out, '[');
        for (guint i = 0, n = ts_event_array_length(event, field); i < n; i++) {
            g_string_append(out, i ? ", " : "");
            append_integer(field, ts_event_array_at(event, field, i), out);
        }
        g_string_append_c(out, ']');
        break;
    }
}

void ts_event_append_fields(const TsEvent *event, GString *out)
{
    for (guint i = 0; i < event->klass->n_fields; i++) {
        g_string_append_printf(out, "%s%s=", i ? " " : "", event->klass->fields[i].name);
        ts_event_append_value(event, &event->klass->fields[i], out);
    }
}
