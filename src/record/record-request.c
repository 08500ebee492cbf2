#include "record/record-request.h"

#include "base/containers.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "record/launch.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

#define MAX_BUFFER_KIB (1024 * 1024)
#define MAX_MEMORY_MIB (1024 * 1024)

/* The options that are not yet what the request holds. */
typedef struct {
    char *duration;
    char *last;
    char *memory;
    char *stop_wait;
    char *signals;
    char *pids;
    char *buffer_size;
} Texts;

static void texts_clear(Texts *texts)
{
    g_free(texts->duration);
    g_free(texts->last);
    g_free(texts->memory);
    g_free(texts->stop_wait);
    g_free(texts->signals);
    g_free(texts->pids);
    g_free(texts->buffer_size);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Texts, texts_clear)

void ts_record_request_free(TsRecordRequest *request)
{
    g_free(request->folder);
    g_free(request->host);
    g_clear_pointer(&request->surroundings, ts_surroundings_free);
    g_strfreev(request->command);
    g_clear_pointer(&request->pids, g_array_unref);
    g_free(request->comm);
    g_free(request->stop_marker);
    g_free(request);
}

/* Leaves the command in `argv`, after the program's name. */
static gboolean parse_options(TsRecordRequest *request, Texts *texts, GStrv *argv, GError **error)
{
    g_autofree char *groups = ts_signal_groups_format(TS_GROUP_ALL, ", ");
    g_autofree char *signals_help = g_strdup_printf(_("Record only these groups: %s"), groups);
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->folder, N_("The new folder for the trace"),
         N_("DIR")},
        {"ssh", 0, 0, G_OPTION_ARG_FILENAME, &request->host, N_("Record another machine, through ssh"),
         N_("HOST")},
        {"duration", 'd', 0, G_OPTION_ARG_STRING, &texts->duration, N_("Stop after this long, such as 5s"),
         N_("DURATION")},
        {"last", 0, 0, G_OPTION_ARG_STRING, &texts->last, N_("Keep only this much from before the stop"),
         N_("DURATION")},
        {"memory", 0, 0, G_OPTION_ARG_STRING, &texts->memory, N_("The most memory that --last may take"),
         N_("MIB")},
        {"stop-if-wait", 0, 0, G_OPTION_ARG_STRING, &texts->stop_wait,
         N_("Stop when a task has waited this long for a CPU"), N_("DURATION")},
        {"stop-on-marker", 0, 0, G_OPTION_ARG_FILENAME, &request->stop_marker,
         N_("Stop when a program writes such a text to trace_marker"), N_("GLOB")},
        {"signals", 's', 0, G_OPTION_ARG_STRING, &texts->signals, signals_help, N_("LIST")},
        {"pid", 0, 0, G_OPTION_ARG_STRING, &texts->pids,
         N_("Watch the waits and keep the task signals only of these processes or threads"), N_("LIST")},
        {"comm", 0, 0, G_OPTION_ARG_FILENAME, &request->comm,
         N_("Watch the waits and keep the task signals only of these names"), N_("GLOB")},
        {"stacks", 0, 0, G_OPTION_ARG_NONE, &request->stacks,
         N_("Add the kernel stacks of sleepers and wakers")},
        {"buffer-size", 0, 0, G_OPTION_ARG_STRING, &texts->buffer_size, N_("The size of each CPU’s buffer"),
         N_("KIB")},
        {"verbose", 'v', 0, G_OPTION_ARG_NONE, &request->verbose,
         N_("Show libbpf’s and the verifier’s messages")},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(_("-o DIR [-- COMMAND…]"));
    g_option_context_set_summary(context,
                                 _("Record scheduling, PELT and load balancing as a CTF trace, until the "
                                   "duration or the command ends, a trigger fires, or you press Ctrl+C."));
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    return g_option_context_parse_strv(context, argv, error);
}

/* These leave the result alone if there is no text. */

static gboolean parse_buffer_size(const char *text, guint32 *bytes, GError **error)
{
    guint64 kib;
    if (!text)
        return TRUE;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_BUFFER_KIB, &kib, NULL))
        return ts_fail(error, TS_ERROR_USAGE, _("--buffer-size takes a number of KiB from 1 to %d."),
                       MAX_BUFFER_KIB);
    *bytes = MAX(1U << g_bit_storage(kib * 1024 - 1), (guint32)getpagesize());
    return TRUE;
}

static gboolean parse_memory(const char *text, guint64 *bytes, GError **error)
{
    guint64 mib;
    if (!text)
        return TRUE;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MAX_MEMORY_MIB, &mib, NULL))
        return ts_fail(error, TS_ERROR_USAGE, _("--memory takes a number of MiB from 1 to %d."),
                       MAX_MEMORY_MIB);
    *bytes = mib << 20;
    return TRUE;
}

static gboolean parse_duration(const char *text, gint64 *ns, GError **error)
{
    return !text || (ts_parse_duration(text, ns, error) &&
                     (*ns > 0 || ts_fail(error, TS_ERROR_USAGE, _("The duration must be more than zero."))));
}

static gboolean parse_texts(TsRecordRequest *request, const Texts *texts, GError **error)
{
    return parse_duration(texts->duration, &request->duration_ns, error) &&
           parse_duration(texts->last, &request->last_ns, error) &&
           parse_duration(texts->stop_wait, &request->stop_wait_ns, error) &&
           parse_memory(texts->memory, &request->memory_bytes, error) &&
           parse_buffer_size(texts->buffer_size, &request->ring_bytes, error) &&
           (!texts->signals || ts_signal_groups_parse(texts->signals, &request->groups, error)) &&
           (!texts->pids || (request->pids = ts_parse_number_list(texts->pids, error)));
}

static gboolean check(const TsRecordRequest *request, GError **error)
{
    if ((request->pids || request->comm) && !(request->groups & TS_GROUP_TASK_PELT) && !request->stop_wait_ns)
        return ts_fail(error, TS_ERROR_USAGE,
                       _("--pid and --comm narrow task-pelt, which --signals leaves out."));
    if (request->memory_bytes && !request->last_ns)
        return ts_fail(error, TS_ERROR_USAGE, _("--memory limits --last, which is not given."));
    if (request->last_ns && request->last_ns <= request->stop_wait_ns)
        return ts_fail(error, TS_ERROR_USAGE,
                       _("--last must be longer than --stop-if-wait, or the wait would not be in the trace."));
    if (request->stop_marker && !*request->stop_marker)
        return ts_fail(error, TS_ERROR_USAGE, _("--stop-on-marker needs a pattern, such as “*missed*”."));
    return TRUE;
}

static TsRecordRequest *parse(const char *const *arguments, GError **error)
{
    g_autoptr(TsRecordRequest) request = TS_NEW(TsRecordRequest, .groups = TS_GROUP_ALL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "timeslice-record");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Texts) texts = {0};
    if (!parse_options(request, &texts, &argv, error) || !parse_texts(request, &texts, error) ||
        !check(request, error))
        return NULL;
    if (request->stop_marker)
        request->groups |= TS_GROUP_MARKERS;
    /* GOption leaves the separator where an option of the command follows it. */
    char **command = argv + 1 + (g_strcmp0(argv[1], "--") == 0);
    request->command = *command ? g_strdupv(command) : NULL;
    return g_steal_pointer(&request);
}

TsRecordRequest *ts_record_request_parse(const char *const *arguments, GError **error)
{
    g_autoptr(TsRecordRequest) request = parse(arguments, error);
    if (request && (!request->folder || !*request->folder))
        ts_fail(error, TS_ERROR_USAGE, _("Name a folder for the trace with -o."));
    else if (request && (!request->host || ts_launch_check_host(request->host, error)))
        return g_steal_pointer(&request);
    return NULL;
}

TsRecordRequest *ts_record_request_parse_placeless(const char *const *arguments, GError **error)
{
    g_autoptr(TsRecordRequest) request = parse(arguments, error);
    if (!request || (!request->folder && !request->host))
        return g_steal_pointer(&request);
    ts_fail(error, TS_ERROR_USAGE, _("A recorder that streams takes neither a folder nor a host."));
    return NULL;
}

static void add_text(GPtrArray *arguments, const char *option, const char *text)
{
    if (text)
        g_ptr_array_add(arguments, g_strconcat(option, "=", text, NULL));
}

static void add_number(GPtrArray *arguments, const char *option, gint64 number, const char *unit)
{
    if (number)
        g_ptr_array_add(arguments, g_strdup_printf("%s=%" G_GINT64_FORMAT "%s", option, number, unit));
}

static char *format_ranges(const GArray *ranges)
{
    GString *list = g_string_new(NULL);
    TS_FOR_EACH (const TsNumberRange, range, ranges) {
        g_string_append_printf(list, "%s%" G_GINT64_FORMAT, list->len ? "," : "", range->first);
        if (range->last != range->first)
            g_string_append_printf(list, "-%" G_GINT64_FORMAT, range->last);
    }
    return g_string_free(list, FALSE);
}

GStrv ts_record_request_arguments(const TsRecordRequest *request)
{
    GPtrArray *arguments = g_ptr_array_new();
    g_autofree char *groups =
        request->groups == TS_GROUP_ALL ? NULL : ts_signal_groups_format(request->groups, ",");
    g_autofree char *pids = request->pids ? format_ranges(request->pids) : NULL;
    add_text(arguments, "--output", request->folder);
    add_text(arguments, "--ssh", request->host);
    add_number(arguments, "--duration", request->duration_ns, "ns");
    add_number(arguments, "--last", request->last_ns, "ns");
    add_number(arguments, "--memory", request->memory_bytes >> 20, "");
    add_number(arguments, "--stop-if-wait", request->stop_wait_ns, "ns");
    add_text(arguments, "--stop-on-marker", request->stop_marker);
    add_text(arguments, "--signals", groups);
    add_text(arguments, "--pid", pids);
    add_text(arguments, "--comm", request->comm);
    add_number(arguments, "--buffer-size", request->ring_bytes >> 10, "");
    if (request->stacks)
        g_ptr_array_add(arguments, g_strdup("--stacks"));
    if (request->verbose)
        g_ptr_array_add(arguments, g_strdup("--verbose"));
    if (request->command)
        g_ptr_array_add(arguments, g_strdup("--"));
    for (char **word = request->command; word && *word; word++)
        g_ptr_array_add(arguments, g_strdup(*word));
    g_ptr_array_add(arguments, NULL);
    return (GStrv)g_ptr_array_free(arguments, FALSE);
}

gboolean ts_record_request_chooses(const TsRecordRequest *request, int tid, int pid, const char *comm)
{
    return (!request->pids && !request->comm) ||
           (request->pids &&
            (ts_number_list_contains(request->pids, tid) || ts_number_list_contains(request->pids, pid))) ||
           (request->comm && ts_glob_matches(request->comm, comm));
}
