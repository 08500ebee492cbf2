#include "base/error.h"

#include <errno.h>

G_DEFINE_QUARK(timeslice_error, ts_error)

TsError ts_error_of_write(int number)
{
    return number == EPIPE ? TS_ERROR_READER_GONE : TS_ERROR_OUTPUT;
}

gboolean ts_fail(GError **error, TsError code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_propagate_error(error, g_error_new_valist(TS_ERROR, code, format, args));
    va_end(args);
    return FALSE;
}
