#include "model/tracks/cpu-instants.h"

static void free_track(gpointer track)
{
    ts_instants_free(track);
}

TsCpuInstants *ts_cpu_instants_new(void)
{
    TsCpuInstants *instants = g_new0(TsCpuInstants, 1);
    instants->cpus = g_ptr_array_new_with_free_func(free_track);
    instants->labels = ts_labels_new();
    return instants;
}

void ts_cpu_instants_free(gpointer instants)
{
    TsCpuInstants *self = instants;
    g_ptr_array_unref(self->cpus);
    ts_labels_free(self->labels);
    g_free(self);
}

void ts_cpu_instants_append(TsCpuInstants *instants, gint64 cpu, const TsInstant *instant)
{
    if (cpu < 0 || cpu >= TS_MAX_CPUS)
        return;
    while (instants->cpus->len <= cpu)
        g_ptr_array_add(instants->cpus, ts_instants_new(instants->labels));
    ts_instants_append(instants->cpus->pdata[cpu], instant);
}

const TsInstants *ts_cpu_instants_of(const TsCpuInstants *instants, guint cpu)
{
    const TsInstants *track = cpu < instants->cpus->len ? instants->cpus->pdata[cpu] : NULL;
    return track && track->n > 0 ? track : NULL;
}
