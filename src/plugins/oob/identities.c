#include "engine.h"

typedef struct {
    gint64 since;
    gint32 tid;
} Tenant;

struct Identities {
    GHashTable *tenants; /* from a key to a GArray of Tenant */
};

void identities_add(Identities *identities, gint64 key, gint64 time, gint32 tid)
{
    const Tenant tenant = {time, tid};
    if (key == 0 || tenant.tid <= 0)
        return;
    GArray *tenants = g_hash_table_lookup(identities->tenants, &key);
    if (!tenants) {
        tenants = g_array_new(FALSE, FALSE, sizeof(Tenant));
        g_hash_table_insert(identities->tenants, g_memdup2(&key, sizeof key), tenants);
    }
    if (tenants->len == 0 || g_array_index(tenants, Tenant, tenants->len - 1).tid != tenant.tid)
        g_array_append_val(tenants, tenant);
}

Identities *identities_new(TsPluginTrace *trace)
{
    Identities *identities = g_new(Identities, 1);
    identities->tenants =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    if (dialect.find_identities)
        dialect.find_identities(trace, identities);
    return identities;
}

void identities_free(Identities *identities)
{
    g_hash_table_unref(identities->tenants);
    g_free(identities);
}

static gint32 tenant_at(const GArray *tenants, gint64 time)
{
    guint low = 0;
    for (guint high = tenants->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(tenants, Tenant, middle).since <= time)
            low = middle;
        else
            high = middle;
    }
    return g_array_index(tenants, Tenant, low).tid;
}

gint32 identities_find(const Identities *identities, gint64 key, gint64 time)
{
    const GArray *tenants = g_hash_table_lookup(identities->tenants, &key);
    return tenants ? tenant_at(tenants, time) : NO_ID;
}
