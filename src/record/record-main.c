/* timeslice-record, which `timeslice record` executes. It runs as root, so it links no viewer and no plugins.
 */
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/units.h"
#include "record/recording.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define EXIT_USAGE 2
#define MAX_BUFFER_KIB (1024 * 1024)

typedef struct {
    char *folder;
    char *duration;
    char *signals;
    char *pids;
    char *comm;
    char *buffer_size;
    gboolean stacks;
    gboolean verbose;
} Arguments;

static void arguments_clear(Arguments *arguments)
{
    g_free(arguments->folder);
    g_free(arguments->duration);
    g_free(arguments->signals);
    g_free(arguments->pids);
    g_free(arguments->comm);
    g_free(arguments->buffer_size);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* In the order of TsSignalGroups. "sched" alone asks for no more than what is always there. */
static const char *const group_names[] = {"sched",      "irq",     "power", "pelt", "task-pelt",
                                          "nr-running", "balance", "ipi",   NULL};

static gboolean parse_groups(const char *text, TsSignalGroups *groups, GError **error)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    *groups = TS_GROUP_ALWAYS;
    for (char **name = names; *name; name++) {
        guint bit = 0;
        while (group_names[bit] && !g_str_equal(group_names[bit], g_strstrip(*name)))
            bit++;
        if (!group_names[bit]) {
            g_autofree char *known = g_strjoinv(", ", (char **)group_names);
            return ts_fail(error, TS_ERROR_USAGE, _("“%s” is no group of signals. Choose from: %s"), *name,
                           known);
        }
        *groups |= 1U << bit;
    }
    return TRUE;
}

static gboolean parse_buffer_size(const char *text, guint32 *bytes, GError **error)
{
    guint64 kib;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_BUFFER_KIB, &kib, NULL))
        return ts_fail(error, TS_ERROR_USAGE, _("--buffer-size takes a number of KiB from 1 to %d."),
                       MAX_BUFFER_KIB);
    *bytes = MAX(1U << g_bit_storage(kib * 1024 - 1), (guint32)getpagesize());
    return TRUE;
}

static gboolean parse_duration(const char *text, gint64 *ns, GError **error)
{
    return ts_parse_duration(text, ns, error) &&
           (*ns > 0 || ts_fail(error, TS_ERROR_USAGE, _("The duration must be more than zero.")));
}

/* Leaves the command in `argv`, after the program's name. */
static gboolean parse_arguments(Arguments *arguments, int *argc, char ***argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments->folder, N_("The new folder for the trace"),
         N_("DIR")},
        {"duration", 'd', 0, G_OPTION_ARG_STRING, &arguments->duration, N_("Stop after this long, such as 5s"),
         N_("DURATION")},
        {"signals", 's', 0, G_OPTION_ARG_STRING, &arguments->signals,
         N_("Record only these groups: sched, irq, power, pelt, task-pelt, nr-running, balance, ipi"),
         N_("LIST")},
        {"pid", 0, 0, G_OPTION_ARG_STRING, &arguments->pids,
         N_("Keep task signals only for these processes or threads"), N_("LIST")},
        {"comm", 0, 0, G_OPTION_ARG_FILENAME, &arguments->comm, N_("Keep task signals only for these names"),
         N_("GLOB")},
        {"stacks", 0, 0, G_OPTION_ARG_NONE, &arguments->stacks,
         N_("Add the kernel stacks of sleepers and wakers")},
        {"buffer-size", 0, 0, G_OPTION_ARG_STRING, &arguments->buffer_size, N_("The size of each CPU’s buffer"),
         N_("KIB")},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &arguments->verbose,
         N_("Show libbpf’s and the verifier’s messages")},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(_("-o DIR [-- COMMAND…]"));
    g_option_context_set_summary(context,
                                 _("Record scheduling, PELT and load balancing as a CTF trace, until the "
                                   "duration or the command ends, or until Ctrl+C."));
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    return g_option_context_parse(context, argc, argv, error);
}

static gboolean make_request(const Arguments *arguments, char **rest, TsRecordRequest *request, GError **error)
{
    /* GOption leaves the separator where an option of the command follows it. */
    rest += g_strcmp0(rest[0], "--") == 0;
    *request = (TsRecordRequest){
        .folder = arguments->folder,
        .command = rest[0] ? (const char *const *)rest : NULL,
        .groups = TS_GROUP_ALL,
        .stacks = arguments->stacks,
        .comm = arguments->comm,
    };
    if (!request->folder || !*request->folder)
        return ts_fail(error, TS_ERROR_USAGE, _("Name a folder for the trace with -o."));
    if ((arguments->duration && !parse_duration(arguments->duration, &request->duration_ns, error)) ||
        (arguments->signals && !parse_groups(arguments->signals, &request->groups, error)) ||
        (arguments->buffer_size && !parse_buffer_size(arguments->buffer_size, &request->ring_bytes, error)))
        return FALSE;
    if ((arguments->pids || arguments->comm) && !(request->groups & TS_GROUP_TASK_PELT))
        return ts_fail(error, TS_ERROR_USAGE,
                       _("--pid and --comm narrow task-pelt, which --signals leaves out."));
    if (arguments->pids)
        request->pids = ts_parse_number_list(arguments->pids, error);
    return !arguments->pids || request->pids;
}

static int fail(const GError *error, int status)
{
    ts_print_error(error->message);
    return status;
}

int main(int argc, char **argv)
{
    ts_hold_standard_descriptors();
    ts_init_locale();
    g_set_prgname("timeslice record");
    g_autoptr(GError) error = NULL;
    g_auto(Arguments) arguments = {0};
    TsRecordRequest request;
    if (!parse_arguments(&arguments, &argc, &argv, &error) ||
        !make_request(&arguments, argv + 1, &request, &error))
        return fail(error, EXIT_USAGE);
    if (!arguments.verbose)
        libbpf_set_print(NULL);

    const gboolean recorded = ts_record(&request, &error);
    g_clear_pointer(&request.pids, g_array_unref);
    return recorded ? EXIT_SUCCESS : fail(error, EXIT_FAILURE);
}
