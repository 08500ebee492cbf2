#include "readers/retry.h"

#include "readers/progress.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    INPUT_ARGUMENT = 1,
    N_FIRST_ARGUMENTS = 4,
};

static const int fatal_signals[] = {SIGABRT, SIGTRAP, SIGSEGV, SIGFPE};

static struct sigaction usual_actions[G_N_ELEMENTS(fatal_signals)];
static struct rlimit usual_memory_limit;
static char *arguments[N_FIRST_ARGUMENTS + 2]; /* all NULL if there is to be no second start */
static gboolean is_retrying;

void ts_retry_init(int argc, char **argv)
{
    is_retrying = argc > N_FIRST_ARGUMENTS;
    if (is_retrying)
        return;
    memcpy(arguments, argv, N_FIRST_ARGUMENTS * sizeof *argv);
    arguments[N_FIRST_ARGUMENTS] = (char *)TS_RETRY_ARGUMENT;
}

void ts_retry_set_input(const char *copy)
{
    arguments[INPUT_ARGUMENT] = (char *)g_intern_string(copy);
}

static void start_again(int signal_number)
{
    setrlimit(RLIMIT_DATA, &usual_memory_limit);
    execv("/proc/self/exe", arguments);
    _exit(EXIT_FAILURE);
}

void ts_retry_arm(void)
{
    const struct sigaction action = {.sa_handler = start_again, .sa_flags = SA_NODEFER};
    getrlimit(RLIMIT_DATA, &usual_memory_limit);
    for (guint i = 0; arguments[0] && i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &action, &usual_actions[i]);
}

void ts_retry_disarm(void)
{
    for (guint i = 0; arguments[0] && i < G_N_ELEMENTS(fatal_signals); i++)
        sigaction(fatal_signals[i], &usual_actions[i], NULL);
}

gboolean ts_is_retrying(void)
{
    return is_retrying;
}

gboolean ts_survives(gboolean (*func)(gconstpointer data), gconstpointer data)
{
    ts_progress_share();
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_DUMPABLE, 0); /* its crash is expected, and is worth no core file */
        _exit(func(data) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
