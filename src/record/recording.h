/* One recording, from the request to the finished trace. Warnings and progress go to stderr. */
#pragma once

#include "record/hooks.h"

typedef struct {
    const char *folder;
    gint64 duration_ns;         /* 0 for no limit */
    const char *const *command; /* or NULL */
    TsSignalGroups groups;
    gboolean stacks;
    GArray *pids;       /* TsNumberRange; or NULL */
    const char *comm;   /* a pattern, or NULL */
    guint32 ring_bytes; /* 0 for a size that suits the machine */
} TsRecordRequest;

gboolean ts_record(const TsRecordRequest *request, GError **error);
