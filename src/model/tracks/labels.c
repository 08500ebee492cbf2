#include "model/tracks/labels.h"

#include "base/containers.h"

typedef struct {
    TsText raw; /* points into `bytes` */
    guint number;
    char *name;
    char bytes[];
} Label;

struct TsLabels {
    GPtrArray *labels;
    GHashTable *by_text;
};

static guint hash_text(gconstpointer key)
{
    const TsText *text = key;
    guint hash = 5381;
    for (gsize i = 0; i < text->length; i++)
        hash = hash * 33 + (guchar)text->bytes[i];
    return hash;
}

static gboolean texts_equal(gconstpointer a, gconstpointer b)
{
    const TsText *x = a;
    const TsText *y = b;
    return x->length == y->length && (x->length == 0 || memcmp(x->bytes, y->bytes, x->length) == 0);
}

static void free_label(gpointer label)
{
    g_free(((Label *)label)->name);
    g_free(label);
}

TsLabels *ts_labels_new(void)
{
    return TS_NEW(TsLabels, .labels = g_ptr_array_new_with_free_func(free_label),
                  .by_text = g_hash_table_new(hash_text, texts_equal));
}

void ts_labels_free(TsLabels *labels)
{
    if (!labels)
        return;
    g_hash_table_unref(labels->by_text);
    g_ptr_array_unref(labels->labels);
    g_free(labels);
}

guint ts_labels_add(TsLabels *labels, TsText name)
{
    Label *label = g_hash_table_lookup(labels->by_text, &name);
    if (label)
        return label->number;
    label = g_malloc(sizeof(Label) + name.length);
    *label = (Label){{label->bytes, name.length}, labels->labels->len, ts_text_dup(name)};
    if (name.length)
        memcpy(label->bytes, name.bytes, name.length);
    g_ptr_array_add(labels->labels, label);
    g_hash_table_add(labels->by_text, label);
    return label->number;
}

const char *ts_labels_name(const TsLabels *labels, guint label)
{
    return ((const Label *)labels->labels->pdata[label])->name;
}
