#include "model/printk-events.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum {
    MAX_LENGTH = 512,
    MAX_KEYS = 24,
    VALUE_SIZE = 64,
};

typedef struct {
    const char *name;
    guint n_pairs;
    const char *keys[MAX_KEYS];
    const char *values[MAX_KEYS];
} Message;

typedef struct {
    TsClass klass;
    TsField fields[MAX_KEYS];
} Form;

struct TsMessages {
    TsMessageHandler handle;
    gpointer state;
    GHashTable *forms; /* by name */
    GStringChunk *names;
};

/* Cuts `text` into the message's strings. A value may hold spaces, as a task's name does. The name is the first
 * word, or the value of a first key "evt". */
static gboolean split(char *text, Message *message)
{
    char *rest = text;
    for (char *equals; message->n_pairs < MAX_KEYS && (equals = strchr(rest, '=')); rest = equals + 1) {
        char *key = equals;
        while (key > rest && !strchr(" ,\t", key[-1]))
            key--;
        if (key == rest && rest != text)
            continue;
        for (char *at = key; at > rest && strchr(" ,:\t", at[-1]); at--)
            at[-1] = '\0';
        *equals = '\0';
        message->keys[message->n_pairs] = key;
        message->values[message->n_pairs++] = equals + 1;
    }
    if (message->n_pairs == 0)
        return FALSE;
    message->name = g_str_equal(message->keys[0], "evt") ? message->values[0] : text;
    return message->name != message->keys[0] && !message->name[strspn(message->name, NAME_CHARACTERS)];
}

static gboolean parse_integer(const char *text, gint64 *number)
{
    char *end;
    *number = g_str_has_prefix(text, "0x") ? (gint64)g_ascii_strtoull(text, &end, 16)
                                           : g_ascii_strtoll(text, &end, 10);
    return end > text && !*end;
}

/* NULL once there are too many. */
static const Form *want_form(TsMessages *self, const Message *message)
{
    Form *form = g_hash_table_lookup(self->forms, message->name);
    if (form || g_hash_table_size(self->forms) == TS_MAX_MESSAGE_CLASSES)
        return form;
    form = g_new(Form, 1);
    char *name = g_string_chunk_insert(self->names, message->name);
    form->klass = (TsClass){
        name, "", "", TS_CLASS_NATIVE, message->n_pairs, form->fields, g_hash_table_size(self->forms)};
    for (guint i = 0; i < message->n_pairs; i++) {
        gint64 number;
        const gboolean is_integer = parse_integer(message->values[i], &number);
        form->fields[i] = (TsField){g_string_chunk_insert(self->names, message->keys[i]),
                                    is_integer ? TS_FIELD_SIGNED : TS_FIELD_TEXT,
                                    TS_PLACE_INLINE,
                                    0,
                                    sizeof(TsRecordHeader) + (gsize)i * VALUE_SIZE,
                                    is_integer ? sizeof number : VALUE_SIZE,
                                    1};
    }
    g_hash_table_insert(self->forms, name, form);
    return form;
}

/* FALSE if the message is not of this form. */
static gboolean fill_record(const Form *form, const Message *message, guint8 *record)
{
    if (message->n_pairs != form->klass.n_fields)
        return FALSE;
    for (guint i = 0; i < message->n_pairs; i++) {
        const TsField *field = &form->fields[i];
        gint64 number;
        if (!g_str_equal(field->name, message->keys[i]))
            return FALSE;
        if (field->type == TS_FIELD_TEXT)
            g_strlcpy((char *)record + field->offset, message->values[i], VALUE_SIZE);
        else if (parse_integer(message->values[i], &number))
            memcpy(record + field->offset, &number, sizeof number);
        else
            return FALSE;
    }
    return TRUE;
}

static void read_message(gpointer state, const TsEvent *event, guint index, const TsField *const *fields)
{
    TsMessages *self = state;
    const TsText whole = ts_event_text(event, fields[0]);
    if (whole.length == 0 || whole.length >= MAX_LENGTH || !memchr(whole.bytes, '=', whole.length))
        return;
    char text[MAX_LENGTH];
    memcpy(text, whole.bytes, whole.length);
    text[whole.length] = '\0';
    Message message = {0};
    guint8 record[sizeof(TsRecordHeader) + (gsize)MAX_KEYS * VALUE_SIZE] = {0};
    const Form *form = split(g_strstrip(text), &message) ? want_form(self, &message) : NULL;
    if (form && fill_record(form, &message, record))
        self->handle(self->state, &(TsEvent){event->time, &form->klass, record, sizeof record, event->cpu});
}

TsMessages *ts_messages_new(TsScan *scan, TsMessageHandler handle, gpointer state)
{
    static const TsEventRule rule = {"bprint|bputs|print|tracing_mark_write", read_message, {"buf"}};
    TsMessages *self =
        TS_NEW(TsMessages, handle, state, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
               g_string_chunk_new(MAX_LENGTH));
    ts_scan_add_rules(scan, &rule, 1, self);
    return self;
}

void ts_messages_free(TsMessages *messages)
{
    g_hash_table_unref(messages->forms);
    g_string_chunk_free(messages->names);
    g_free(messages);
}
