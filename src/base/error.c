#include "base/error.h"

#include "base/text.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <stdio.h>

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

void ts_print_error(const char *message)
{
    g_autofree char *printable = ts_text_printable(message);
    fprintf(stderr, "timeslice: %s\n", printable);
}

void ts_print_warning(const char *format, ...)
{
    g_autoptr(GString) message = g_string_new(_("warning: "));
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(message, format, args);
    va_end(args);
    ts_print_error(message->str);
}
