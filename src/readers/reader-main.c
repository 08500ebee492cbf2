/* timeslice-reader TRACE SCRATCH STORE: decodes TRACE into the store open as the descriptor numbered STORE.
 * It prints "progress PERMILLE" lines while it gets on, and "error CAUSE" before it fails. Its status is
 * EX_CANTCREAT if the store or SCRATCH cannot be written. */
#include "base/files.h"
#include "base/paths.h"
#include "base/room.h"
#include "readers/folder.h"
#include "readers/helper.h"
#include "readers/retry.h"

#include <signal.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

enum {
    REPORT_INTERVAL_NS = 50 * 1000 * 1000,
};

typedef struct {
    const char *scratch;
    sigset_t stop_signals;
    pid_t parent;
    gint is_merging;
} Watch;

/* Reports progress, and cleans up if told to stop or left without a parent. */
static gpointer watch(gpointer data)
{
    const Watch *self = data;
    const struct timespec interval = {0, REPORT_INTERVAL_NS};
    guint reported = 0;

    while (sigtimedwait(&self->stop_signals, NULL, &interval) < 0 && getppid() == self->parent) {
        guint permille;
        guint heartbeat;
        ts_progress_read(&permille, &heartbeat);
        /* The merge is our own code and always ends. */
        if (heartbeat != reported || g_atomic_int_get(&self->is_merging))
            dprintf(STDOUT_FILENO, "progress %u\n", permille);
        reported = heartbeat;
    }
    ts_remove_tree(self->scratch);
    _exit(EXIT_FAILURE);
}

static void print_cause(const char *cause)
{
    g_autofree char *printable = ts_text_printable(cause);
    dprintf(STDOUT_FILENO, "error %s\n", printable);
}

static void end_for_shortage(const char *cause)
{
    print_cause(cause);
    _exit(EXIT_FAILURE);
}

static int list_choices(const char *folder)
{
    g_auto(GStrv) choices = ts_list_folder_choices(folder);
    for (char **choice = choices; *choice; choice++)
        fwrite(*choice, 1, strlen(*choice) + 1, stdout);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    ts_init_locale();
    if (argc == 3 && g_str_equal(argv[2], TS_LIST_CHOICES_ARGUMENT))
        return list_choices(argv[1]);
    if (argc != 4 && !(argc == 5 && g_str_equal(argv[4], TS_RETRY_ARGUMENT))) {
        g_printerr("This helper is started by timeslice.\n");
        return 2;
    }
    ts_retry_init(argc, argv);
    ts_on_shortage(end_for_shortage);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    static Watch self;
    self.scratch = argv[2];
    self.parent = getppid();
    sigemptyset(&self.stop_signals);
    sigaddset(&self.stop_signals, SIGTERM);
    sigaddset(&self.stop_signals, SIGINT);
    sigaddset(&self.stop_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &self.stop_signals, NULL);
    g_thread_unref(g_thread_new("ts-watch", watch, &self));

    const int store_fd = (int)g_ascii_strtoll(argv[3], NULL, 10);
    /* A second start keeps clear of what the first has written. */
    if (ts_is_retrying() && ftruncate(store_fd, 0) != 0)
        return EXIT_FAILURE;
    g_autofree char *scratch = g_build_filename(self.scratch, argv[4], NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TsStoreWriter) writer = ts_store_writer_new(store_fd);
    const gboolean was_read = ts_read_path(argv[1], scratch, 0, writer, &error);
    g_atomic_int_set(&self.is_merging, TRUE);
    ts_remove_tree(self.scratch);
    if (was_read && ts_store_writer_finish(writer, &error))
        return EXIT_SUCCESS;

    print_cause(error->message);
    return g_error_matches(error, TS_ERROR, TS_ERROR_OUTPUT) ? EX_CANTCREAT : EXIT_FAILURE;
}
