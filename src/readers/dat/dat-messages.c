#include "readers/dat/dat-messages.h"

enum {
    MAX_FIXED_PART = 64,
    MAX_TEXT = 1 << 16,
    /* libtraceevent trusts the format to match the arguments, and may read beyond them. */
    SLACK = 4096,
};

guint32 ts_dat_message_add_fields(const struct tep_event *event, GArray *fields)
{
    if (!g_str_equal(event->system, "ftrace") || !ts_spellings_contain("bprint|bputs", event->name) ||
        fields->len < 2)
        return 0;

    /* Both start with the caller and the string's address. */
    const TsField *address = &g_array_index(fields, TsField, 1);
    if (!ts_field_is_integer(address) || address->offset > MAX_FIXED_PART)
        return 0;
    const guint32 offset = MAX(address->offset + address->size, sizeof(TsRecordHeader));
    const TsField texts[] = {
        {"buf", TS_FIELD_TEXT, TS_PLACE_LOCATOR, 0, offset, sizeof(TsLocator), 1},
        {"_text", TS_FIELD_TEXT, TS_PLACE_TAIL, 0, offset + sizeof(TsLocator), 0, 1},
    };
    g_array_set_size(fields, 2);
    g_array_append_vals(fields, texts, G_N_ELEMENTS(texts));
    return offset;
}

void ts_dat_message_prepare(struct tep_handle *tep, const TsDatFile *file)
{
    g_autofree char *formats = g_strndup(file->printk_formats.bytes, file->printk_formats.length);
    g_autofree char *symbols = g_strndup(file->kallsyms.bytes, file->kallsyms.length);
    tep_parse_printk_formats(tep, formats);
    tep_parse_kallsyms(tep, symbols);
}

static guint32 in_file_order(struct tep_handle *tep, guint32 value)
{
    return tep_is_file_bigendian(tep) ? GUINT32_TO_BE(value) : GUINT32_TO_LE(value);
}

GByteArray *ts_dat_message_expand(struct tep_handle *tep, TsText raw, guint32 offset)
{
    g_autofree guint8 *padded = g_malloc0(raw.length + SLACK);
    struct tep_record record = {.data = memcpy(padded, raw.bytes, raw.length), .size = raw.length};
    struct trace_seq text;

    trace_seq_init(&text);
    tep_print_event(tep, &text, &record, "%s", TEP_PRINT_INFO);
    trace_seq_terminate(&text);

    /* The text is "caller: message". */
    const guint32 length = strnlen(g_strchomp(text.buffer), MAX_TEXT);
    const char *colon = g_strstr_len(text.buffer, length, ": ");
    const guint32 skipped = colon ? colon + strlen(": ") - text.buffer : length;
    const TsLocator message = {in_file_order(tep, offset + sizeof message + skipped),
                               in_file_order(tep, length - skipped)};

    GByteArray *expanded = g_byte_array_append(g_byte_array_new(), padded, offset);
    g_byte_array_append(expanded, (const guint8 *)&message, sizeof message);
    g_byte_array_append(expanded, (const guint8 *)text.buffer, length);
    trace_seq_destroy(&text);
    return expanded;
}
