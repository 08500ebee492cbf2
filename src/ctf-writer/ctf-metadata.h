/* The description, in CTF 1.8, of what ctf-stream.h writes. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *text; /* NULL if it is `number` */
    guint number;
} TsCtfVariable;

typedef struct {
    const char *type; /* "string", or an integer of 32 or 64 bits such as "int32_t" */
    const char *name;
} TsCtfField;

/* `environment` ends with a zeroed entry. With `has_tids`, each event starts with an int32_t: its thread. */
GString *ts_ctf_metadata_new(const char *clock, gboolean has_tids, const TsCtfVariable *environment);

/* `fields` ends with a zeroed entry. With `has_stack`, a string of kernel functions comes before them. */
void ts_ctf_metadata_add_class(GString *metadata, const char *name, guint8 id, gboolean has_stack,
                               const TsCtfField *fields);
