/* timeslice: runs a subcommand, or executes the window. */
#include "base/files.h"
#include "base/paths.h"
#include "cli/command.h"
#include "config.h"
#include "loader/keeper.h"
#include "plugins/host/host.h"
#include "record/frames.h"
#include "record/ssh-recording.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <unistd.h>

static const TsCommand *commands[TS_N_COMMANDS];

void ts_command_register(const TsCommand *command)
{
    g_assert(!commands[command->order]);
    commands[command->order] = command;
}

/* Returns only if the program cannot be started. */
static TsExitStatus execute(const char *name, const char *if_absent, char **argv, GError **error)
{
    g_autofree char *program = ts_private_path(name);
    char *own_name = argv[0];
    argv[0] = program;
    execv(program, argv);
    argv[0] = own_name;
    if (errno == ENOENT)
        ts_fail(error, TS_ERROR_INPUT, "%s", if_absent);
    else
        ts_fail(error, TS_ERROR_INPUT, "%s: %s", program, g_strerror(errno));
    return TS_EXIT_UNUSABLE;
}

static TsExitStatus run_recorder(int argc, char **argv, GError **error)
{
    /* Recording another machine needs no recorder here. The recorder refuses it under pkexec. */
    if (g_strcmp0(argv[1], TS_STREAM_OPTION) != 0 && !ts_invoker_used_pkexec()) {
        g_set_prgname("timeslice record");
        g_autoptr(TsRecordRequest) request = ts_record_request_parse((const char *const *)argv + 1, error);
        if (!request)
            return TS_EXIT_USAGE;
        if (request->host)
            return ts_record_over_ssh(request, error) ? TS_EXIT_DONE : TS_EXIT_UNUSABLE;
    }
    return execute("timeslice-record", _("This build has no recorder, which needs clang and libbpf"), argv,
                   error);
}

static const TsCommand record_command = {
    "record",          "-o DIR",     N_("Record the scheduler, PELT and load balancing with eBPF"),
    TS_COMMAND_RECORD, run_recorder,
};
TS_REGISTER(ts_command_register, record_command)

static TsExitStatus print_help(GError **error)
{
    printf(
        "%s\n  timeslice [--no-cache] [--example | TRACE [TRACE] | A… --vs B…]\n  timeslice COMMAND "
        "[OPTION…]\n\n%s\n\n%s\n",
        _("Usage:"),
        _("Views Linux scheduler traces. Without a command it opens the window; two traces open side by side.\n"
          "TRACE is an LTTng or CTF folder, trace.dat, ftrace text, a Perfetto or perf file, an archive of\n"
          "one, or - for standard input."),
        _("Commands:"));
    for (TsCommandOrder i = 0; i < TS_N_COMMANDS; i++)
        printf("  %-9s %s\n", commands[i]->name, _(commands[i]->summary));
    printf("\n%s\n", _("“timeslice COMMAND --help” lists a command’s options."));
    ts_output_finish(stdout, error);
    return TS_EXIT_DONE;
}

static void load_plugins(void)
{
    ts_plugins_load(NULL);
    for (const GSList *link = ts_plugins(); link; link = link->next) {
        const TsModule *module = link->data;
        if (module->status == TS_MODULE_SKIPPED)
            ts_print_warning(_("The plugin %s is skipped. %s"), module->path, module->problem);
    }
}

static TsExitStatus dispatch(int argc, char **argv, GError **error)
{
    const char *first = argc > 1 ? argv[1] : "-";
    for (TsCommandOrder i = 0; i < TS_N_COMMANDS; i++) {
        if (!g_str_equal(first, commands[i]->name))
            continue;
        /* The recorder runs as root. */
        if (i != TS_COMMAND_RECORD)
            load_plugins();
        return commands[i]->run(argc - 1, argv + 1, error);
    }
    if (ts_spellings_contain("--help|-h", first))
        return print_help(error);
    if (g_str_equal(first, "--version")) {
        printf("timeslice %s\n", TS_VERSION);
        ts_output_finish(stdout, error);
        return TS_EXIT_DONE;
    }
    const gboolean is_bad_option = first[0] == '-' && !ts_spellings_contain("-|--|--no-cache|--example", first);
    const gboolean is_bad_command =
        first[0] != '-' && !strpbrk(first, "./") && !g_file_test(first, G_FILE_TEST_EXISTS);
    if (is_bad_option || is_bad_command) {
        ts_fail(error, TS_ERROR_USAGE, _("“%s” is not a command or a trace; see “timeslice --help”"), first);
        return TS_EXIT_USAGE;
    }
    return execute("timeslice-window", _("This build has no window; see “timeslice --help”"), argv, error);
}

static void on_failed_write(int number)
{
    /* The write then fails with a cause. Unlike an ignored signal, a handler does not pass to other programs.
     */
}

int main(int argc, char **argv)
{
    ts_hold_standard_descriptors();
    ts_init_locale();
    signal(SIGXFSZ, on_failed_write);
    signal(SIGPIPE, on_failed_write);
    g_autoptr(GError) error = NULL;
    const TsExitStatus status = dispatch(argc, argv, &error);
    if (!error)
        return status;
    /* End quietly, as any program in a pipeline does, once the cache is filled. */
    if (g_error_matches(error, TS_ERROR, TS_ERROR_READER_GONE)) {
        ts_keeper_finish();
        signal(SIGPIPE, SIG_DFL);
        raise(SIGPIPE);
        return TS_EXIT_UNUSABLE;
    }
    /* Our own lines, such as one that points into a filter, stay apart. */
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    for (guint i = 0; lines[i]; i++)
        ts_print_error(lines[i]);
    const gboolean is_usage = error->domain == G_OPTION_ERROR ||
                              g_error_matches(error, TS_ERROR, TS_ERROR_NEEDS_TASK) ||
                              g_error_matches(error, TS_ERROR, TS_ERROR_USAGE);
    return is_usage ? TS_EXIT_USAGE : TS_EXIT_UNUSABLE;
}
