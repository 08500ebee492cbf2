#include "record/machine.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/units.h"
#include "record/bpf/event-types.h"

#include <glib/gi18n-lib.h>

#define FULL_CAPACITY 1024

static guint read_number(const TsMachine *machine, guint cpu, const char *name, guint fallback)
{
    g_autofree char *path = g_strdup_printf("%s/cpu%u/%s", machine->folder, cpu, name);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_ascii_strtoull(text, NULL, 10) : fallback;
}

/* A CPU's folder holds a link named after its node. */
static guint read_node(const TsMachine *machine, guint cpu)
{
    g_autofree char *path = g_strdup_printf("%s/cpu%u", machine->folder, cpu);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_prefix(name, "node"))
            return g_ascii_strtoull(name + strlen("node"), NULL, 10);
    return 0;
}

static void number_clusters(TsMachine *machine)
{
    guint n_clusters = 0;
    for (TsMachineCpu *cpu = machine->cpus; cpu < machine->cpus + machine->n_cpus; cpu++) {
        const TsMachineCpu *first = machine->cpus;
        while (first->package != cpu->package || first->capacity != cpu->capacity)
            first++;
        cpu->cluster = first == cpu ? n_clusters++ : first->cluster;
    }
}

TsMachine *ts_machine_read(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "present", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    g_autoptr(GArray) present = ts_parse_number_list(g_strstrip(text), error);
    if (!present)
        return NULL;
    const gint64 highest = g_array_index(present, TsNumberRange, present->len - 1).last;
    if (highest >= TS_MAX_CPUS) {
        ts_fail(error, TS_ERROR_INPUT, _("Cannot record more than %d CPUs"), TS_MAX_CPUS);
        return NULL;
    }

    TsMachine *machine = TS_NEW(TsMachine, g_strdup(folder), highest + 1, g_new(TsMachineCpu, highest + 1));
    for (guint cpu = 0; cpu < machine->n_cpus; cpu++)
        machine->cpus[cpu] = (TsMachineCpu){
            .capacity = read_number(machine, cpu, "cpu_capacity", FULL_CAPACITY),
            .top_khz = read_number(machine, cpu, "cpufreq/cpuinfo_max_freq", 0),
            .node = read_node(machine, cpu),
            .package = read_number(machine, cpu, "topology/physical_package_id", 0),
        };
    number_clusters(machine);
    return machine;
}

void ts_machine_free(TsMachine *machine)
{
    g_free(machine->folder);
    g_free(machine->cpus);
    g_free(machine);
}

guint ts_machine_frequency_khz(const TsMachine *machine, guint cpu)
{
    return read_number(machine, cpu, "cpufreq/scaling_cur_freq", 0);
}
