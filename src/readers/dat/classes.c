#include "readers/dat/classes.h"

#include "base/error.h"
#include "readers/dat/dat-messages.h"

#include <glib/gi18n.h>

/* libtraceevent parses with global variables. */
static GMutex tep_lock;

/* The number after the first `label` in `text`, or -1. */
static gint64 number_after(TsText text, const char *label)
{
    guint64 number;
    if (!ts_skip_past(&text, label))
        return -1;
    ts_skip_blanks(&text);
    return ts_take_decimal(&text, G_MAXINT32, &number) ? (gint64)number : -1;
}

/* A 32-bit trace-cmd may record a 64-bit kernel, which shows in the size of a page's `commit`. */
static gint64 kernel_long_size(const TsDatFile *file)
{
    TsText header = file->header_page;
    return ts_skip_past(&header, "commit;") ? number_after(header, "size:") : file->long_size;
}

/* With -a, and with `extract`, trace-cmd describes all that the kernel has. That shows in systems that every
 * kernel has and that few recordings ask for. */
static gboolean describes_all_events(const TsDatFile *file)
{
    gboolean has_signal = FALSE;
    gboolean has_kmem = FALSE;
    for (guint i = 0; i < file->formats->len; i++) {
        has_signal |= g_str_equal(g_array_index(file->formats, TsDatFormat, i).system, "signal");
        has_kmem |= g_str_equal(g_array_index(file->formats, TsDatFormat, i).system, "kmem");
    }
    return has_signal && has_kmem;
}

/* Else it describes ftrace's own events and those that -e named, even after -v, which disables them. Those come
 * last in their system, behind names that fall in alphabetical order. So only such a run of names counts. */
static void note_enabled_events(const TsDatFile *file)
{
    const TsDatFormat *formats = (const TsDatFormat *)file->formats->data;
    g_autofree char *last = NULL;
    gboolean is_falling = FALSE;
    for (guint i = 0; i < file->formats->len; i++) {
        TsText text = formats[i].text;
        char *name = ts_text_dup(ts_skip(&text, "name: ") ? ts_take_line(&text) : ts_text_of(""));
        const gboolean starts_system = i == 0 || !g_str_equal(formats[i].system, formats[i - 1].system);
        is_falling = starts_system || (is_falling && strcmp(name, last) < 0);
        if (is_falling && !g_str_equal(formats[i].system, "ftrace"))
            ts_store_writer_note_enabled(file->writer, ts_text_of(name));
        g_free(last);
        last = name;
    }
}

TsDatClasses *ts_dat_classes_new(const TsDatFile *file, GError **error)
{
    const gint64 long_size = kernel_long_size(file);
    if (long_size != sizeof(guint32) && long_size != sizeof(guint64)) {
        ts_fail(error, TS_ERROR_INPUT, _("its description of the kernel’s pages is damaged"));
        return NULL;
    }

    TsDatClasses *classes = TS_NEW(TsDatClasses, .file = file, .long_size = long_size, .tep = tep_alloc());
    tep_set_loglevel(TEP_LOG_NONE);
    tep_set_long_size(classes->tep, long_size);
    tep_set_file_bigendian(classes->tep, file->is_big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    TS_FOR_EACH (const TsDatFormat, format, file->formats) {
        const gint64 type = number_after(format->text, "\nID:");
        if (type >= 0 && type < TS_DAT_N_TYPES)
            classes->formats[type] = format;
    }
    if (!describes_all_events(file))
        note_enabled_events(file);
    return classes;
}

void ts_dat_classes_free(TsDatClasses *classes)
{
    for (guint type = 0; type < TS_DAT_N_TYPES; type++)
        g_free(classes->table[type]);
    tep_free(classes->tep);
    g_free(classes);
}

static TsFieldPlace place_of(const struct tep_format_field *field)
{
    if (field->flags & TEP_FIELD_IS_DYNAMIC && field->size == sizeof(guint32))
        return field->flags & TEP_FIELD_IS_RELATIVE ? TS_PLACE_REL_LOC : TS_PLACE_DATA_LOC;
    /* A stack declares eight callers and holds as many as it has. */
    const gboolean is_stack = g_str_equal(field->name, "caller") && field->flags & TEP_FIELD_IS_ARRAY &&
                              g_str_equal(field->event->system, "ftrace");
    return field->size == 0 || is_stack ? TS_PLACE_TAIL : TS_PLACE_INLINE;
}

static gboolean is_address(const struct tep_format_field *field)
{
    return field->flags & TEP_FIELD_IS_POINTER ||
           (field->flags & TEP_FIELD_IS_LONG &&
            ts_spellings_contain("ip|parent_ip|func|caller|call_site|__probe_ip|__probe_func|__probe_ret_ip",
                                 field->name));
}

static TsField describe_field(const struct tep_format_field *source, guint long_size)
{
    const gboolean is_signed = source->flags & TEP_FIELD_IS_SIGNED;
    TsField field = {source->name,
                     is_signed ? TS_FIELD_SIGNED : TS_FIELD_UNSIGNED,
                     place_of(source),
                     is_address(source) ? TS_FIELD_HEX : 0,
                     source->offset,
                     source->size,
                     1};

    if (field.place == TS_PLACE_INLINE && !(source->flags & TEP_FIELD_IS_ARRAY) &&
        ts_is_integer_size(field.size))
        return field;
    if (field.place == TS_PLACE_TAIL)
        field.size = 0;
    /* libtraceevent takes arrays of u8 for strings too. */
    if (strstr(source->type, "char") && !strstr(source->type, "unsigned") &&
        !(source->flags & TEP_FIELD_IS_POINTER)) {
        field.type = TS_FIELD_TEXT;
        return field;
    }
    field.type = TS_FIELD_ARRAY;
    field.flags |= is_signed ? TS_FIELD_SIGNED_ELEMENTS : 0;
    if (field.place != TS_PLACE_INLINE && source->flags & TEP_FIELD_IS_LONG &&
        !strstr(source->type, "long long"))
        field.element_size = long_size;
    else if (ts_is_integer_size(source->elementsize))
        field.element_size = source->elementsize;
    return field;
}

/* The file's print format is code and is left out. Ours serves trace_printk(), the only thing printed here. */
static struct tep_event *parse_fields(struct tep_handle *tep, const TsDatFormat *format)
{
    g_autoptr(GString) text = g_string_new_len(format->text.bytes, format->text.length);
    const char *code = strstr(text->str, "\nprint fmt:");
    struct tep_event *event = NULL;

    if (!code)
        return NULL;
    g_string_truncate(text, code - text->str);
    /* libtraceevent crashes on a bracket that a line end, a quote or a stray byte keeps open. */
    if (g_regex_match_simple("\\[[^]]*([^ -~]|[\"']|$)", text->str, G_REGEX_RAW, 0))
        return NULL;
    g_string_append(text, g_str_has_prefix(text->str, "name: bputs\n")
                              ? "\nprint fmt: \"%ps: %s\", REC->ip, REC->str\n"
                              : "\nprint fmt: \"\"\n");
    return tep_parse_format(tep, &event, text->str, text->len, format->system) == 0 ? event : NULL;
}

static TsClassFlags class_flags(const TsDatFile *file)
{
    return TS_CLASS_HAS_FLAGS | (file->is_big_endian ? TS_CLASS_BIG_ENDIAN : 0);
}

static guint32 callers_offset(const TsClass *klass)
{
    const TsField *depth = ts_class_find_field(klass, "size");
    const TsField *callers = ts_class_find_field(klass, "caller");
    return g_str_equal(klass->name, "kernel_stack") && depth && depth->offset == sizeof(TsRecordHeader) &&
                   callers && callers->offset >= depth->offset + sizeof(guint32)
               ? callers->offset
               : 0;
}

static TsDatClass add_described(TsDatClasses *classes, const TsDatFormat *format, const struct tep_event *event)
{
    g_autoptr(GArray) fields = TS_ARRAY_OF(TsField);
    for (const struct tep_format_field *source = event->format.fields; source; source = source->next) {
        const TsField field = describe_field(source, classes->long_size);
        g_array_append_val(fields, field);
    }

    const guint32 message_offset = ts_dat_message_add_fields(event, fields);
    g_autofree char *text = g_strndup(format->text.bytes, message_offset ? 0 : format->text.length);
    const TsClass klass = {event->name, format->system,
                           text,        class_flags(classes->file),
                           fields->len, (const TsField *)fields->data};
    return (TsDatClass){ts_store_writer_add_class(classes->file->writer, &klass), message_offset,
                        callers_offset(&klass)};
}

static TsDatClass add_undescribed(const TsDatFile *file, guint16 type)
{
    g_autofree char *name = g_strdup_printf("unknown_%u", type);
    const TsField bytes = {"bytes", TS_FIELD_ARRAY, TS_PLACE_TAIL, TS_FIELD_HEX, sizeof(TsRecordHeader), 0, 1};
    const TsClass klass = {name, "", "", class_flags(file), 1, &bytes};

    ts_store_writer_warn(file->writer, _("Some events have no usable description in the file. They are kept as "
                                         "bytes, under names that start with “unknown_”."));
    return (TsDatClass){ts_store_writer_add_class(file->writer, &klass)};
}

const TsDatClass *ts_dat_classes_add(TsDatClasses *classes, guint16 type)
{
    g_mutex_lock(&tep_lock);
    if (!classes->table[type]) {
        const TsDatFormat *format = classes->formats[type];
        const struct tep_event *event = format ? parse_fields(classes->tep, format) : NULL;
        const TsDatClass klass =
            event ? add_described(classes, format, event) : add_undescribed(classes->file, type);
        g_atomic_pointer_set(&classes->table[type], g_memdup2(&klass, sizeof klass));
    }
    g_mutex_unlock(&tep_lock);
    return classes->table[type];
}

void ts_dat_classes_append_message(TsDatClasses *classes, const TsDatClass *klass, TsText record, gint64 time,
                                   guint cpu, TsStreamWriter *out)
{
    g_mutex_lock(&tep_lock);
    if (!classes->has_strings)
        ts_dat_message_prepare(classes->tep, classes->file);
    classes->has_strings = TRUE;
    g_autoptr(GByteArray) expanded = ts_dat_message_expand(classes->tep, record, klass->message_offset);
    g_mutex_unlock(&tep_lock);

    memcpy(ts_stream_writer_append(out, time, cpu, klass->id, expanded->len), expanded->data, expanded->len);
}
