/* What to record and until when, and its form as arguments. It needs no libbpf, so the viewer can link it. */
#pragma once

#include "record/invoker.h"
#include "record/signal-groups.h"

/* Owns its members. */
typedef struct {
    char *folder;
    char *host;                   /* or NULL for this machine */
    TsSurroundings *surroundings; /* of the command; NULL unless the trace is streamed */
    gint64 duration_ns;           /* 0 for no limit */
    GStrv command;                /* or NULL */
    TsSignalGroups groups;
    gboolean stacks;
    GArray *pids;         /* TsNumberRange; or NULL */
    char *comm;           /* a pattern, or NULL */
    guint32 ring_bytes;   /* of each CPU's buffer in the kernel; 0 for a size that suits the machine */
    gint64 last_ns;       /* 0 to keep everything */
    guint64 memory_bytes; /* the most that keeping `last_ns` may take; 0 for the default */
    gint64 stop_wait_ns;  /* 0 for no such trigger */
    char *stop_marker;    /* a pattern, or NULL */
    gboolean verbose;
} TsRecordRequest;

/* Reads and checks `arguments`, which lack the program's name. --help prints the options and exits. */
TsRecordRequest *ts_record_request_parse(const char *const *arguments, GError **error);

/* The same for a recorder that streams, which takes neither a folder nor a host. */
TsRecordRequest *ts_record_request_parse_placeless(const char *const *arguments, GError **error);

void ts_record_request_free(TsRecordRequest *request);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsRecordRequest, ts_record_request_free)

/* The arguments that ask for the same. Each value is joined to its option, and the command follows "--", so
 * neither can be taken for an option. Free with g_strfreev(). */
GStrv ts_record_request_arguments(const TsRecordRequest *request);

static inline gboolean ts_record_request_has_trigger(const TsRecordRequest *request)
{
    return request->stop_wait_ns > 0 || request->stop_marker;
}

/* Whether --pid or --comm names the task. Without either, every task is chosen. */
gboolean ts_record_request_chooses(const TsRecordRequest *request, int tid, int pid, const char *comm);
