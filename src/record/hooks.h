/* Loads and attaches the programs of hook-table.h. */
#pragma once

#include "record/fields.h"
#include "record/object.h"
#include "record/signal-groups.h"

typedef struct TsHooks TsHooks;

/* Before `object` is loaded: leaves out the programs that are not wanted or that this kernel cannot take. */
TsHooks *ts_hooks_new(TsBpfObject *object, TsSignalGroups groups, GError **error);

/* Detaches. */
void ts_hooks_free(TsHooks *hooks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsHooks, ts_hooks_free)

/* After it is loaded. Fails only for a hook that every kernel has. `kallsyms` is the text of /proc/kallsyms.
 */
gboolean ts_hooks_attach(TsHooks *hooks, const char *kallsyms, GError **error);

/* Once the recording runs: writes the cgroup and the process of the task on each CPU. */
void ts_hooks_sample_running_tasks(const TsHooks *hooks, guint n_cpus);

/* The events that the attached hooks can write. */
TsEventSet ts_hooks_enabled(const TsHooks *hooks);

/* The names of those that are wanted and not attached, with commas; empty for none. */
const char *ts_hooks_missing(const TsHooks *hooks);

/* Before the recording stops: writes which task has each CPU that is not idle. */
void ts_hooks_write_owners(const TsHooks *hooks, guint n_cpus);

/* Before the recording stops: writes the runs that the kernel skipped and that no program has noticed. Returns
 * how many it skipped in the whole recording. */
guint64 ts_hooks_write_skips(const TsHooks *hooks, guint n_cpus);
