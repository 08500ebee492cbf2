#include "cli/check/findings.h"

#include <glib/gi18n-lib.h>

static const TsColumn columns[] = {
    {"fault", N_("Fault"), TS_COLUMN_BOOLEAN}, {"kind", N_("Kind"), TS_COLUMN_TEXT},
    {"count", N_("Count"), TS_COLUMN_COUNT},   {"ts_ns", N_("First at"), TS_COLUMN_TIME},
    {"detail", N_("Where"), TS_COLUMN_TEXT},
};

TsTable *ts_findings_table_new(TsTrace *trace)
{
    return ts_table_new(trace, columns, G_N_ELEMENTS(columns));
}

void ts_findings_add(TsFindings *findings, TsVerdict verdict, const char *kind, gint64 count, gint64 first_time,
                     char *detail)
{
    const TsCell cells[] = {
        ts_cell_int(verdict == TS_VERDICT_FAULT),
        ts_cell_text(kind),
        ts_cell_int_if(count > 0, count),
        ts_cell_int_if(first_time != TS_NO_TIME, first_time),
        ts_cell_text(detail),
    };
    if (count != 0) {
        ts_table_add_row(findings->table, cells, NULL);
        findings->n_faults += verdict == TS_VERDICT_FAULT;
    }
    g_free(detail);
}
