/* timeslice synth: writes a CTF trace from a scenario. */
#include "cli/command.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/units.h"
#include "cli/synth/scheduler.h"
#include "cli/synth/totals.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

enum {
    MAX_SCENARIO_BYTES = 1 << 20
};

typedef struct {
    const TsScenario *scenario;
    const char *folder;
    TsSynthCpu *cpus;
} Run;

static TsExitStatus run(int argc, char **argv, GError **error);

static const TsCommand synth_command = {"synth", "SCENARIO -o DIR",
                                        N_("Write a synthetic trace with known totals"), TS_COMMAND_SYNTH, run};
TS_REGISTER(ts_command_register, synth_command)

/* A file, or else the name of a shipped scenario. */
static char *find_scenario(const char *name)
{
    g_autofree char *relative = g_strdup_printf("scenarios/%s.scenario", name);
    g_autofree char *shipped = ts_data_path(relative);
    const gboolean is_file = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    return g_strdup(!is_file && g_file_test(shipped, G_FILE_TEST_IS_REGULAR) ? shipped : name);
}

static TsScenario *load_scenario(const char *name, const char *const *overrides, GError **error)
{
    g_autofree char *path = find_scenario(name);
    g_autofree char *text = g_malloc(MAX_SCENARIO_BYTES);
    FILE *file = fopen(path, "re");
    const gsize length = file ? fread(text, 1, MAX_SCENARIO_BYTES, file) : 0;
    g_autoptr(GError) cause = NULL;
    TsScenario *scenario = NULL;

    if (!file || ferror(file))
        ts_fail(&cause, TS_ERROR_INPUT, "%s", g_strerror(errno));
    else if (length == MAX_SCENARIO_BYTES)
        ts_fail(&cause, TS_ERROR_INPUT, _("it is larger than the limit of 1 MiB"));
    else
        scenario = ts_scenario_parse((TsText){text, length}, overrides, &cause);
    if (file)
        fclose(file);
    if (!scenario)
        ts_fail(error, TS_ERROR_INPUT, _("Cannot use the scenario “%s”: %s"), name, cause->message);
    return scenario;
}

static gboolean fail_to_write(GError **error, const char *folder, const char *cause)
{
    return ts_fail(error, TS_ERROR_OUTPUT, _("Cannot write the trace to “%s”: %s"), folder, cause);
}

static void run_cpu(guint cpu, gpointer data)
{
    const Run *self = data;
    ts_synth_run_cpu(self->scenario, self->folder, cpu, &self->cpus[cpu]);
}

/* The metadata comes after the streams, so that what an interrupted run leaves is not taken for a trace. */
static gboolean write_files(Run *self, const char *output, GError **error)
{
    const guint n_cpus = self->scenario->n_cpus;
    g_autofree char *totals = g_build_filename(output, "totals.json", NULL);
    g_autoptr(GError) cause = NULL;

    ts_parallel_for(n_cpus, run_cpu, self);
    for (guint cpu = 0; cpu < n_cpus; cpu++)
        if (self->cpus[cpu].failure)
            return fail_to_write(error, output, g_strerror(self->cpus[cpu].failure));
    if (!ts_synth_write_metadata(self->scenario, self->folder, &cause) ||
        !ts_synth_write_totals(self->cpus, n_cpus, totals, &cause))
        return fail_to_write(error, output, cause->message);

    g_autofree char *count = ts_format_count(ts_synth_count_events(self->cpus, n_cpus));
    g_print(_("Events written: %s. Their totals are in %s\n"), count, totals);
    return TRUE;
}

static gboolean write_trace(const TsScenario *scenario, const char *output, GError **error)
{
    g_autoptr(GDir) existing = g_dir_open(output, 0, NULL);
    g_autofree char *folder = g_build_filename(output, "kernel", NULL);

    if (existing && g_dir_read_name(existing))
        return fail_to_write(error, output, _("the folder is not empty"));
    if (g_mkdir_with_parents(output, 0777) != 0 || g_mkdir(folder, 0777) != 0)
        return fail_to_write(error, output, g_strerror(errno));

    g_autofree TsSynthCpu *cpus = g_new(TsSynthCpu, scenario->n_cpus);
    Run self = {scenario, folder, cpus};
    const gboolean is_written = write_files(&self, output, error);
    if (!is_written)
        ts_remove_tree(folder);
    for (guint cpu = 0; cpu < scenario->n_cpus; cpu++)
        g_ptr_array_unref(cpus[cpu].tasks);
    return is_written;
}

static gboolean check_number(const char *option, const char *value, guint64 min, guint64 max, GError **error)
{
    g_autoptr(GError) cause = NULL;
    return !value || g_ascii_string_to_unsigned(value, 10, min, max, NULL, &cause) ||
           ts_fail(error, TS_ERROR_USAGE, "%s: %s", option, cause->message);
}

static gboolean check_duration(const char *value, GError **error)
{
    gint64 ns;
    if (!value || ts_parse_duration(value, &ns, error))
        return TRUE;
    g_prefix_error(error, "--duration: ");
    return FALSE;
}

static TsExitStatus run(int argc, char **argv, GError **error)
{
    g_autofree char *output = NULL;
    g_autofree char *duration = NULL;
    g_autofree char *cpus = NULL;
    g_autofree char *seed = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("A new or empty folder for the trace"), "DIR"},
        {"duration", 0, 0, G_OPTION_ARG_STRING, &duration, N_("Replace the scenario’s duration"), "DURATION"},
        {"cpus", 0, 0, G_OPTION_ARG_STRING, &cpus, N_("Replace its number of CPUs"), "N"},
        {"seed", 0, 0, G_OPTION_ARG_STRING, &seed, N_("Replace its random seed"), "N"},
        {NULL},
    };
    g_autoptr(TsArguments) arguments = ts_arguments_new(&synth_command, 0);

    g_option_context_add_main_entries(ts_arguments_context(arguments), entries, GETTEXT_PACKAGE);
    g_option_context_set_description(ts_arguments_context(arguments),
                                     _("SCENARIO is a file, or one of: occupancy, latency, busy, many-tasks."));
    if (!ts_arguments_parse(arguments, argc, argv, 1, 1, error) || !check_duration(duration, error) ||
        !check_number("--cpus", cpus, 1, TS_MAX_CPUS, error) ||
        !check_number("--seed", seed, 0, G_MAXUINT32, error))
        return TS_EXIT_USAGE;
    if (!output) {
        ts_fail(error, TS_ERROR_USAGE, _("Name a folder for the trace with -o"));
        return TS_EXIT_USAGE;
    }

    const char *const overrides[] = {"duration", duration, "cpus", cpus, "seed", seed, NULL};
    g_autoptr(TsScenario) scenario = load_scenario(ts_arguments_operand(arguments, 0), overrides, error);
    return scenario && write_trace(scenario, output, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
}
