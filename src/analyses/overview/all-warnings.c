#include "analyses/overview/all-warnings.h"

#include "analyses/balance/balance.h"
#include "analyses/pelt/recorded.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define FAIR_AGREEMENT 0.8

const char *ts_junk_balance_warning(void)
{
    return _("The numbers of the CPUs being balanced are junk in this trace, and were dropped.");
}

char *ts_describe_agreement(const TsRunQueues *queues, gboolean *is_warning)
{
    *is_warning = queues->agreeing_ns < FAIR_AGREEMENT * queues->compared_ns;
    if (queues->compared_ns == 0)
        return NULL;
    const char *format =
        *is_warning
            ? _("The recorded run-queue lengths disagree with the switches: they are equal only %.1f %% "
                "of the time. The recorded ones are used.")
            : _("The recorded run-queue lengths are used. Those derived from the switches equal them "
                "%.1f %% of the time.");
    return g_strdup_printf(format, floor(1000 * queues->agreeing_ns / queues->compared_ns) / 10);
}

GStrv ts_list_all_warnings(TsTrace *trace, GCancellable *cancellable)
{
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    g_strv_builder_addv(warnings, (const char **)ts_trace_warnings(trace));
    const TsSignalSet *recorded = ts_recorded_signals(trace, NULL, cancellable);
    for (guint i = 0; recorded && i < recorded->warnings->len; i++)
        g_strv_builder_add(warnings, recorded->warnings->pdata[i]);

    const TsBalance *balance = ts_balance(trace, cancellable);
    if (balance && balance->has_junk_cpus)
        g_strv_builder_add(warnings, ts_junk_balance_warning());

    const TsRunQueues *queues =
        ts_has_recorded_lengths(trace, cancellable) ? ts_run_queues(trace, cancellable) : NULL;
    gboolean is_warning = FALSE;
    g_autofree char *agreement = queues ? ts_describe_agreement(queues, &is_warning) : NULL;
    if (is_warning)
        g_strv_builder_add(warnings, agreement);
    return g_strv_builder_end(warnings);
}
