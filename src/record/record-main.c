/* timeslice-record, which `timeslice record` executes. It runs as root, so it links no viewer and no plugins.
 */
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "record/folder-destination.h"
#include "record/frames.h"
#include "record/recording.h"
#include "record/ssh-recording.h"
#include "record/stream-service.h"

#include <bpf/libbpf.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define EXIT_USAGE 2

static gboolean record(const TsRecordRequest *request, GError **error)
{
    if (request->host)
        return ts_record_over_ssh(request, error);
    if (!ts_record_check_privileges(error))
        return FALSE;
    g_autoptr(TsRecordDestination) destination = ts_folder_destination_new(request->folder, error);
    return destination && ts_record(request, destination, -1, error);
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
    if (argc == 2 && g_str_equal(argv[1], TS_STREAM_OPTION))
        return ts_serve_stream();
    if (ts_invoker_used_pkexec()) {
        ts_print_error(_("Under pkexec the recorder writes to no folder. Use sudo, or Record in the window."));
        return EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TsRecordRequest) request = ts_record_request_parse((const char *const *)argv + 1, &error);
    if (!request)
        return fail(error, EXIT_USAGE);
    if (!request->verbose)
        libbpf_set_print(NULL);
    return record(request, &error) ? EXIT_SUCCESS : fail(error, EXIT_FAILURE);
}
