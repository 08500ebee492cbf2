/* The typed ftrace events that messages.proto declares, as tables that are quick to look up. */
#pragma once

#include "readers/perfetto/protobuf-fields.h"

#define TS_MAX_DECLARED_FIELD 15

/* What an unsigned field holds. Only its name tells. */
typedef enum {
    TS_HOLDS_NUMBER,
    TS_HOLDS_POINTER,
    TS_HOLDS_CODE_ADDRESS,
} TsFieldContent;

typedef struct {
    TsText name; /* empty if no field has this number */
    ProtobufCType type;
    TsFieldContent content;
} TsFieldLayout;

typedef struct {
    TsText name;
    TsFieldLayout fields[TS_MAX_DECLARED_FIELD + 1]; /* by number */
} TsPayloadLayout;

/* NULL if no typed event has this number. */
const TsPayloadLayout *ts_find_payload_layout(guint32 number);

/* NULL if the field is not declared. `layout` may be NULL. */
static inline const TsFieldLayout *ts_find_field_layout(const TsPayloadLayout *layout, guint32 number)
{
    return layout && number <= TS_MAX_DECLARED_FIELD && layout->fields[number].name.length
               ? &layout->fields[number]
               : NULL;
}

TsFieldContent ts_field_content(TsText event_name, TsText field_name);
