#include "model/tracks/cpu-instants.h"

static void free_track(gpointer track)
{
    ts_instants_free(track);
}

TsCpuInstants *ts_cpu_instants_new(void)
{
    return TS_NEW(TsCpuInstants, .cpus = g_ptr_array_new_with_free_func(free_track), .labels = ts_labels_new());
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
