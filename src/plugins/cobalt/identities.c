#include "cobalt.h"

typedef struct {
    gint64 since;
    gint32 tid;
} Tenant;

struct Identities {
    GHashTable *tenants; /* from an address to a GArray of Tenant: a dead thread's address is used again */
};

static void on_sighting(void *state, const TsPluginEvent *event)
{
    Identities *identities = state;
    const gint64 address = integer_of(event, 1, 0);
    const Tenant tenant = {event->time, (gint32)integer_of(event, 0, event->tid)};
    if (address == 0 || tenant.tid <= 0)
        return;
    GArray *tenants = g_hash_table_lookup(identities->tenants, &address);
    if (!tenants) {
        tenants = g_array_new(FALSE, FALSE, sizeof(Tenant));
        g_hash_table_insert(identities->tenants, g_memdup2(&address, sizeof address), tenants);
    }
    if (tenants->len == 0 || g_array_index(tenants, Tenant, tenants->len - 1).tid != tenant.tid)
        g_array_append_val(tenants, tenant);
}

Identities *identities_new(TsPluginTrace *trace)
{
    static const TsPluginRule rules[] = {
        {"cobalt_shadow_*|cobalt_head_sysentry|cobalt_head_sysexit", on_sighting, {"pid", "thread"}},
        {0},
    };
    Identities *identities = g_new(Identities, 1);
    identities->tenants =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    if (host->has_event(trace, SWITCH_EVENT, NULL) && !host->has_event(trace, SWITCH_EVENT, "next_pid"))
        host->scan(trace, rules, identities);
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

gint32 identify(const Identities *identities, const TsPluginEvent *event, guint first)
{
    const gint64 pid = integer_of(event, first, NO_VALUE);
    if (pid != NO_VALUE)
        return pid >= 0 && pid <= G_MAXINT32 ? (gint32)pid : NO_ID;
    const TsPluginField *name = &event->fields[first + NAME_OFFSET];
    if (field_starts_with(name, "ROOT/") || (name->length == strlen("ROOT") && field_starts_with(name, "ROOT")))
        return 0;
    const gint64 address = integer_of(event, first + 1, 0);
    const GArray *tenants = g_hash_table_lookup(identities->tenants, &address);
    return tenants ? tenant_at(tenants, event->time) : NO_ID;
}
