/* Event classes, and reading the fields of one event. Every read is checked against the record's size. */
#pragma once

#include "base/containers.h"
#include "base/text.h"

#define TS_MAX_CPUS 8192
#define TS_NO_CPU G_MAXUINT16
#define TS_NO_PID (-1)

/* Every record starts as an ftrace record does, whatever its format. Field offsets count from here. */
typedef struct {
    guint16 ftrace_type; /* 0 in other formats */
    guint8 flags;        /* TsEventFlags */
    guint8 preempt_count;
    gint32 pid; /* the running thread, or TS_NO_PID */
} TsRecordHeader;

/* The kernel's common_flags. */
typedef enum {
    TS_EVENT_IRQS_OFF = 0x01,
    TS_EVENT_NEED_RESCHED = 0x04,
    TS_EVENT_IN_HARDIRQ = 0x08,
    TS_EVENT_IN_SOFTIRQ = 0x10,
    TS_EVENT_IN_NMI = 0x40, /* the out-of-band stage on a Dovetail kernel */
} TsEventFlags;

typedef enum {
    TS_FIELD_SIGNED,
    TS_FIELD_UNSIGNED,
    TS_FIELD_REAL,  /* a double */
    TS_FIELD_TEXT,  /* bytes, up to the first NUL */
    TS_FIELD_ARRAY, /* integers of element_size bytes each */
} TsFieldType;

typedef enum {
    TS_PLACE_INLINE,   /* `size` bytes at `offset` */
    TS_PLACE_TAIL,     /* from `offset` to the record's end */
    TS_PLACE_DATA_LOC, /* ftrace's __data_loc: 16 bits of offset, 16 of length */
    TS_PLACE_REL_LOC,  /* ftrace's __rel_loc: the same, counted from the locator's end */
    TS_PLACE_LOCATOR,  /* a TsLocator at `offset` */
} TsFieldPlace;

typedef struct {
    guint32 offset;
    guint32 length;
} TsLocator;

typedef enum {
    TS_FIELD_HEX = 1 << 0,             /* shown in base 16 */
    TS_FIELD_SIGNED_ELEMENTS = 1 << 1, /* of an array */
    TS_FIELD_CONTEXT = 1 << 2,         /* added by the tracer; comes after the payload's own fields */
} TsFieldFlags;

typedef struct {
    const char *name;
    TsFieldType type;
    TsFieldPlace place;
    TsFieldFlags flags;
    guint32 offset;
    guint32 size;
    guint32 element_size;
} TsField;

typedef enum {
    TS_CLASS_BIG_ENDIAN = 1 << 0,                                             /* of the whole record */
    TS_CLASS_NATIVE = G_BYTE_ORDER == G_BIG_ENDIAN ? TS_CLASS_BIG_ENDIAN : 0, /* this machine's order */
    TS_CLASS_HAS_FLAGS = 1 << 1,    /* the header's flags were recorded */
    TS_CLASS_TRACK_EVENT = 1 << 2,  /* a Perfetto track event, which is counted apart */
    TS_CLASS_USER_SPACE = 1 << 3,   /* from an LTTng-UST provider */
    TS_CLASS_VIRTUAL_PID = 1 << 4,  /* the header's pid is LTTng's vtid, which may be of a pid namespace */
    TS_CLASS_REPEATS_PREV = 1 << 5, /* a switch whose prev_comm and prev_prio are taken from the one before */
} TsClassFlags;

/* Several classes may share a name, when the fields of its events differ. */
typedef struct {
    const char *name;         /* as the trace gives it, such as "sched_switch" or "sched:sched_switch" */
    const char *system;       /* ftrace's group, or "" */
    const char *print_format; /* ftrace's whole format text, or "" */
    TsClassFlags flags;
    guint n_fields;
    const TsField *fields;
    guint id;      /* set by the store */
    guint64 count; /* set by the store */
} TsClass;

/* A view of one event. It lives as long as its store. */
typedef struct {
    gint64 time;
    const TsClass *klass;
    const guint8 *record;
    guint32 size;
    guint cpu; /* or TS_NO_CPU */
} TsEvent;

static inline gboolean ts_class_is_from_kernel(const TsClass *klass)
{
    return !(klass->flags & (TS_CLASS_USER_SPACE | TS_CLASS_TRACK_EVENT));
}

/* The name without perf's "system:" before it. */
const char *ts_class_short_name(const TsClass *klass);

/* The first of `spellings` ("prev_pid|prev_tid") that the class has, or NULL. The payload's fields outrank the
 * context's. Call once per class. */
const TsField *ts_class_find_field(const TsClass *klass, const char *spellings);

/* Whether `name` is one of `spellings` ("a|b|prefix_*"), which may be NULL. */
gboolean ts_spellings_contain(const char *spellings, const char *name);

/* Whether the class has events, and its short name is one of `spellings`. */
gboolean ts_class_matches(const TsClass *klass, const char *spellings);

static inline gboolean ts_is_integer_size(guint size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

static inline gboolean ts_field_is_integer(const TsField *field)
{
    return field && (field->type == TS_FIELD_SIGNED || field->type == TS_FIELD_UNSIGNED);
}

static inline gboolean ts_field_is_number(const TsField *field)
{
    return ts_field_is_integer(field) || (field && field->type == TS_FIELD_REAL);
}

static inline gboolean ts_event_is_swapped(const TsEvent *event)
{
    return (event->klass->flags & TS_CLASS_BIG_ENDIAN) != TS_CLASS_NATIVE;
}

static inline gint64 ts_load_integer(const guint8 *at, guint size, gboolean is_signed, gboolean swapped)
{
    if (size == sizeof(guint32)) {
        guint32 value;
        memcpy(&value, at, sizeof value);
        value = swapped ? GUINT32_SWAP_LE_BE(value) : value;
        return is_signed ? (gint64)(gint32)value : (gint64)value;
    }
    if (size == sizeof(guint64)) {
        guint64 value;
        memcpy(&value, at, sizeof value);
        return (gint64)(swapped ? GUINT64_SWAP_LE_BE(value) : value);
    }
    if (size == sizeof(guint16)) {
        guint16 value;
        memcpy(&value, at, sizeof value);
        value = swapped ? GUINT16_SWAP_LE_BE(value) : value;
        return is_signed ? (gint64)(gint16)value : (gint64)value;
    }
    return is_signed ? (gint64)(gint8)*at : (gint64)*at;
}

static inline gint32 ts_event_pid(const TsEvent *event)
{
    return ts_load_integer(event->record + offsetof(TsRecordHeader, pid), sizeof(gint32), TRUE,
                           ts_event_is_swapped(event));
}

static inline TsEventFlags ts_event_flags(const TsEvent *event)
{
    return event->record[offsetof(TsRecordHeader, flags)];
}

/* FALSE if `field` is NULL, or past a short record's end. */
static inline gboolean ts_event_holds(const TsEvent *event, const TsField *field)
{
    return field && (guint64)field->offset + field->size <= event->size;
}

/* An integer field, or `fallback` if `field` is NULL, of another type, or past a short record's end. */
static inline gint64 ts_event_int(const TsEvent *event, const TsField *field, gint64 fallback)
{
    if (!ts_field_is_integer(field) || !ts_event_holds(event, field))
        return fallback;
    return ts_load_integer(event->record + field->offset, field->size, field->type == TS_FIELD_SIGNED,
                           ts_event_is_swapped(event));
}

/* Any numeric field as a double, or NaN. */
double ts_event_real(const TsEvent *event, const TsField *field);

/* For ts_event_bytes(): those of a field that is not inline. */
TsText ts_event_locate(const TsEvent *event, const TsField *field);

/* All the bytes of a field, NULs included; none if `field` is NULL or points outside the record. */
static inline TsText ts_event_bytes(const TsEvent *event, const TsField *field)
{
    if (!ts_event_holds(event, field))
        return (TsText){"", 0};
    return field->place == TS_PLACE_INLINE ? (TsText){(const char *)event->record + field->offset, field->size}
                                           : ts_event_locate(event, field);
}

/* A text field; empty if `field` is NULL or of another type. */
TsText ts_event_text(const TsEvent *event, const TsField *field);

guint ts_event_array_length(const TsEvent *event, const TsField *field);
gint64 ts_event_array_at(const TsEvent *event, const TsField *field, guint index);

/* Appends the value as text, which may not be UTF-8. */
void ts_event_append_value(const TsEvent *event, const TsField *field, GString *out);

/* Appends "name=value" for every field. */
void ts_event_append_fields(const TsEvent *event, GString *out);
