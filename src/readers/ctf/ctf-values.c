#include "readers/ctf/ctf-values.h"

TsCtfKind ts_ctf_kind_of(const bt_field_class *type)
{
    static const bt_field_class_type families[] = {
        [TS_CTF_SIGNED] = BT_FIELD_CLASS_TYPE_SIGNED_INTEGER,
        [TS_CTF_UNSIGNED] = BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER,
        [TS_CTF_BOOLEAN] = BT_FIELD_CLASS_TYPE_BOOL,
        [TS_CTF_BITS] = BT_FIELD_CLASS_TYPE_BIT_ARRAY,
        [TS_CTF_FLOAT] = BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL,
        [TS_CTF_DOUBLE] = BT_FIELD_CLASS_TYPE_DOUBLE_PRECISION_REAL,
        [TS_CTF_STRING] = BT_FIELD_CLASS_TYPE_STRING,
        [TS_CTF_ARRAY] = BT_FIELD_CLASS_TYPE_ARRAY,
        [TS_CTF_STRUCTURE] = BT_FIELD_CLASS_TYPE_STRUCTURE,
        [TS_CTF_OPTION] = BT_FIELD_CLASS_TYPE_OPTION,
        [TS_CTF_VARIANT] = BT_FIELD_CLASS_TYPE_VARIANT,
    };
    for (TsCtfKind kind = 0; kind < G_N_ELEMENTS(families); kind++)
        if (families[kind] && bt_field_class_type_is(bt_field_class_get_type(type), families[kind]))
            return kind;
    return TS_CTF_BLOB;
}

double ts_ctf_real(const bt_field *field, TsCtfKind kind)
{
    return kind == TS_CTF_FLOAT ? bt_field_real_single_precision_get_value(field)
                                : bt_field_real_double_precision_get_value(field);
}

guint ts_ctf_integer_size(const bt_field_class *type)
{
    const guint64 bits =
        ts_ctf_kind_of(type) <= TS_CTF_UNSIGNED ? bt_field_class_integer_get_field_value_range(type) : 64;
    return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8;
}

gboolean ts_ctf_is_hex(const bt_field_class *type)
{
    const TsCtfKind kind = ts_ctf_kind_of(type);
    return kind == TS_CTF_BITS ||
           (kind <= TS_CTF_UNSIGNED && bt_field_class_integer_get_preferred_display_base(type) ==
                                           BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL);
}

gboolean ts_ctf_is_enumeration(const bt_field_class *type)
{
    return bt_field_class_type_is(bt_field_class_get_type(type), BT_FIELD_CLASS_TYPE_ENUMERATION);
}

void ts_ctf_append_labels(const bt_field *field, TsCtfKind kind, GString *out)
{
    bt_field_class_enumeration_mapping_label_array labels;
    uint64_t n_labels = 0;

    if (kind == TS_CTF_SIGNED)
        bt_field_enumeration_signed_get_mapping_labels(field, &labels, &n_labels);
    else
        bt_field_enumeration_unsigned_get_mapping_labels(field, &labels, &n_labels);
    for (guint64 i = 0; i < n_labels; i++) {
        g_string_append(out, i ? "|" : "");
        g_string_append(out, labels[i]);
    }
}

void ts_ctf_append_blob(const bt_field *field, GString *out)
{
#if TS_READS_CTF_2
    g_string_append_len(out, (const char *)bt_field_blob_get_data_const(field),
                        bt_field_blob_get_length(field));
#endif
}

static void append_blob_digits(const bt_field *field, GString *out)
{
    g_autoptr(GString) bytes = g_string_new("");
    ts_ctf_append_blob(field, bytes);
    for (gsize i = 0; i < bytes->len; i++)
        g_string_append_printf(out, "%02x", (guint8)bytes->str[i]);
}

static void append_elements(const bt_field *array, GString *out)
{
    g_string_append_c(out, '[');
    for (guint64 i = 0; i < bt_field_array_get_length(array); i++) {
        g_string_append(out, i ? ", " : "");
        ts_ctf_append_text(bt_field_array_borrow_element_field_by_index_const(array, i), out);
    }
    g_string_append_c(out, ']');
}

static void append_members(const bt_field *structure, GString *out)
{
    const bt_field_class *type = bt_field_borrow_class_const(structure);

    g_string_append_c(out, '{');
    for (guint64 i = 0; i < bt_field_class_structure_get_member_count(type); i++) {
        g_string_append(out, i ? ", " : "");
        g_string_append(out, bt_field_class_structure_member_get_name(
                                 bt_field_class_structure_borrow_member_by_index_const(type, i)));
        g_string_append_c(out, '=');
        ts_ctf_append_text(bt_field_structure_borrow_member_field_by_index_const(structure, i), out);
    }
    g_string_append_c(out, '}');
}

void ts_ctf_append_text(const bt_field *field, GString *out)
{
    if (!field)
        return;
    const bt_field_class *type = bt_field_borrow_class_const(field);
    const TsCtfKind kind = ts_ctf_kind_of(type);
    const gsize before = out->len;

    if (ts_ctf_is_enumeration(type))
        ts_ctf_append_labels(field, kind, out);
    if (out->len > before)
        return;
    switch (kind) {
    case TS_CTF_SIGNED ... TS_CTF_BITS:
        g_string_append_printf(out,
                               ts_ctf_is_hex(type)     ? "0x%" G_GINT64_MODIFIER "x"
                               : kind == TS_CTF_SIGNED ? "%" G_GINT64_FORMAT
                                                       : "%" G_GUINT64_FORMAT,
                               ts_ctf_integer(field, kind));
        break;
    case TS_CTF_FLOAT:
    case TS_CTF_DOUBLE:
        g_string_append_printf(out, "%.15g", ts_ctf_real(field, kind));
        break;
    case TS_CTF_STRING:
        g_string_append(out, bt_field_string_get_value(field));
        break;
    case TS_CTF_ARRAY:
        append_elements(field, out);
        break;
    case TS_CTF_BLOB:
        append_blob_digits(field, out);
        break;
    case TS_CTF_STRUCTURE:
        append_members(field, out);
        break;
    case TS_CTF_OPTION:
        ts_ctf_append_text(bt_field_option_borrow_field_const(field), out);
        break;
    case TS_CTF_VARIANT:
        ts_ctf_append_text(bt_field_variant_borrow_selected_option_field_const(field), out);
        break;
    }
}
