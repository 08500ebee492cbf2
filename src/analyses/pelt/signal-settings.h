/* The options that the reports and lanes of signals share. */
#pragma once

#include "analyses/pelt/pelt.h"
#include "analyses/pelt/signal-set.h"
#include "base/options.h"

#include <glib/gi18n-lib.h>

// clang-format off
#define TS_CAPACITY_OPTION                                                                                  \
    {"capacity", TS_OPTION_TEXT, N_("CPU capacities"),                                                      \
     N_("Capacity of each CPU for simulated PELT, such as 450,450,1024,1024"), "LIST", N_("e.g. 450,450,1024,1024")}
#define TS_SIGNAL_OPTIONS                                                                                   \
    {"half-life", TS_OPTION_CHOICE, N_("Half-life"), N_("Half-life of PELT, for the simulation and for decay between recorded samples"), "32ms|16ms|8ms", N_("32 ms|16 ms|8 ms")},   \
    TS_CAPACITY_OPTION,                                                                                     \
    {"spellings", TS_OPTION_FILE, N_("Event spellings"),                                                    \
     N_("Key file that names further events that carry signals"), "FILE", N_("no file")}
// clang-format on

typedef struct {
    guint half_life;   /* in the kernel's periods of 1024 × 1024 ns */
    guint *capacities; /* of each CPU; NULL if they are not known */
    char *spellings;   /* the text of a key file that ts_spellings_parse() accepts, or NULL */
} TsSignalSettings;

/* Of options that have been checked. */
guint ts_signal_half_life(TsOptions *options);

/* Refuses bad values. Quick. */
gboolean ts_signal_settings_check(TsTrace *trace, TsOptions *options, GError **error);

/* The same, and takes what the options leave open from the trace. Slow: call it in a worker. */
TsSignalSettings *ts_signal_settings_new(TsTrace *trace, TsOptions *options, GCancellable *cancellable,
                                         GError **error);
TsSignalSettings *ts_signal_settings_ref(TsSignalSettings *settings);
void ts_signal_settings_unref(TsSignalSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSignalSettings, ts_signal_settings_unref)
