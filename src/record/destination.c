#include "record/destination.h"

void ts_record_destination_warn(TsRecordDestination *destination, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    destination->warn(destination, message);
}
