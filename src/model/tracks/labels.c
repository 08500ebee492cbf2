/* A program may give each of its markers a name of its own, so all of this is in bulk memory. */
#include "model/tracks/labels.h"

#include "base/bulk-array.h"
#include "base/containers.h"

enum {
    FIRST_SLOTS = 8,
    FIRST_BLOCK = 128,
    LARGEST_BLOCK = 4 << 20,
};

typedef struct {
    TsText raw;
    const char *name;
} Label;

struct TsLabels {
    TsBulkArray *labels;
    guint *slots; /* a hash table of numbers plus one, at most half full */
    gsize n_slots;
    GPtrArray *blocks; /* of text, which never moves */
    gsize block_size;
    gsize block_used;
};

static guint hash_text(TsText text)
{
    guint hash = 2166136261U;
    for (gsize i = 0; i < text.length; i++)
        hash = (hash ^ (guchar)text.bytes[i]) * 16777619U;
    return hash ^ hash >> 15;
}

static gboolean texts_equal(TsText a, TsText b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

TsLabels *ts_labels_new(void)
{
    return TS_NEW(TsLabels, .labels = TS_BULK_ARRAY_OF(Label), .slots = ts_bulk_new0(guint, FIRST_SLOTS),
                  .n_slots = FIRST_SLOTS, .blocks = g_ptr_array_new_with_free_func(ts_bulk_free));
}

void ts_labels_free(TsLabels *labels)
{
    if (!labels)
        return;
    ts_bulk_array_free(labels->labels);
    ts_bulk_free(labels->slots);
    g_ptr_array_unref(labels->blocks);
    g_free(labels);
}

/* The one that has `raw`, or else the empty one where it belongs. */
static guint *find_slot(const TsLabels *labels, TsText raw)
{
    for (gsize at = hash_text(raw);; at++) {
        guint *slot = &labels->slots[at & (labels->n_slots - 1)];
        if (*slot == 0 || texts_equal(g_array_index(labels->labels, Label, *slot - 1).raw, raw))
            return slot;
    }
}

static void double_slots(TsLabels *labels)
{
    ts_bulk_free(labels->slots);
    labels->n_slots *= 2;
    labels->slots = ts_bulk_new0(guint, labels->n_slots);
    for (guint i = 0; i < labels->labels->len; i++)
        *find_slot(labels, g_array_index(labels->labels, Label, i).raw) = i + 1;
}

/* The copy ends with a NUL. */
static const char *keep(TsLabels *labels, TsText text)
{
    if (labels->block_size - labels->block_used <= text.length) {
        const gsize usual = CLAMP(labels->block_size * 2, FIRST_BLOCK, LARGEST_BLOCK);
        labels->block_size = MAX(usual, text.length + 1);
        labels->block_used = 0;
        g_ptr_array_add(labels->blocks, ts_bulk_new(char, labels->block_size));
    }
    char *copy = (char *)labels->blocks->pdata[labels->blocks->len - 1] + labels->block_used;
    if (text.length > 0)
        memcpy(copy, text.bytes, text.length);
    copy[text.length] = '\0';
    labels->block_used += text.length + 1;
    return copy;
}

guint ts_labels_add(TsLabels *labels, TsText name)
{
    guint *slot = find_slot(labels, name);
    if (*slot)
        return *slot - 1;
    const TsText raw = {keep(labels, name), name.length};
    g_autofree char *valid = ts_text_dup(raw);
    const Label label = {.raw = raw,
                         .name = g_str_equal(valid, raw.bytes) ? raw.bytes : keep(labels, ts_text_of(valid))};
    ts_bulk_array_append(labels->labels, label);
    *slot = labels->labels->len;
    if (labels->labels->len > labels->n_slots / 2)
        double_slots(labels);
    return labels->labels->len - 1;
}

const char *ts_labels_name(const TsLabels *labels, guint label)
{
    return g_array_index(labels->labels, Label, label).name;
}
