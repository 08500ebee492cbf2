#include "base/error.h"

G_DEFINE_QUARK(timeslice_error, ts_error)

gboolean ts_fail(GError **error, TsError code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(TS_ERROR, code, format, args));
    va_end(args);
    return FALSE;
}
