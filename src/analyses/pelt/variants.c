#include "analyses/pelt/variants.h"

typedef struct {
    GMutex building;
    TsSignalSet *set;
} Variant;

typedef struct {
    GMutex lock;
    GHashTable *by_key;
} Variants;

static void free_variant(gpointer data)
{
    Variant *variant = data;
    g_mutex_clear(&variant->building);
    g_clear_pointer(&variant->set, ts_signal_set_free);
    g_free(variant);
}

static gpointer new_variants(TsTrace *trace, GCancellable *cancellable)
{
    Variants *variants = g_new0(Variants, 1);
    g_mutex_init(&variants->lock);
    variants->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_variant);
    return variants;
}

static void free_variants(gpointer data)
{
    Variants *variants = data;
    g_mutex_clear(&variants->lock);
    g_hash_table_unref(variants->by_key);
    g_free(variants);
}

static Variant *find_variant(TsTrace *trace, const char *key)
{
    static const TsLayerType layer = {new_variants, free_variants};
    Variants *variants = (Variants *)ts_trace_layer(trace, &layer, NULL);
    g_mutex_lock(&variants->lock);
    Variant *variant = g_hash_table_lookup(variants->by_key, key);
    if (!variant) {
        variant = g_new0(Variant, 1);
        g_mutex_init(&variant->building);
        g_hash_table_insert(variants->by_key, g_strdup(key), variant);
    }
    g_mutex_unlock(&variants->lock);
    return variant;
}

const TsSignalSet *ts_signal_variant(TsTrace *trace, const char *key, TsVariantBuilder build,
                                     gconstpointer settings, GCancellable *cancellable)
{
    Variant *variant = find_variant(trace, key);
    g_mutex_lock(&variant->building);
    if (!variant->set)
        variant->set = build(trace, settings, cancellable);
    const TsSignalSet *set = variant->set;
    g_mutex_unlock(&variant->building);
    return set;
}
