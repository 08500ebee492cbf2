#include "loader/trace-loan.h"

#include "loader/open-error.h"

gboolean ts_trace_end_loan(TsTrace *trace, GCancellable *cancellable, GError **error)
{
    TsLoan *loan = ts_trace_store(trace)->loan;
    g_autoptr(GError) cause = NULL;
    return !loan || ts_loan_end(loan, cancellable, &cause) ||
           ts_fail_to_open(ts_trace_path(trace), cause, cancellable, error);
}

gboolean ts_trace_check_loan(TsTrace *trace, GError **error)
{
    TsLoan *loan = ts_trace_store(trace)->loan;
    g_autoptr(GError) cause = NULL;
    return !loan || ts_loan_check(loan, &cause) || ts_fail_to_open(ts_trace_path(trace), cause, NULL, error);
}
