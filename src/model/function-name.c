#include "model/function-name.h"

TsText ts_event_function_name(TsTrace *trace, const TsEvent *event, const TsField *field)
{
    const gboolean is_address = ts_field_is_integer(field);
    const char *symbol =
        is_address ? ts_symbols_find(ts_trace_symbols(trace), ts_event_int(event, field, 0)) : NULL;
    TsText name = is_address ? ts_text_of(symbol ? symbol : "") : ts_event_text(event, field);
    gsize length = 0;
    while (length < name.length && (g_ascii_isalnum(name.bytes[length]) || name.bytes[length] == '_'))
        length++;
    /* Text may hold an address too, which unlike a handler's name has no underscore. */
    name.length = length > 0 && (is_address || memchr(name.bytes, '_', length)) ? length : 0;
    return name;
}
