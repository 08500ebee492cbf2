/* The options that a report or a kind of lane takes of its own: --by on the command line, a drop-down in the
 * window. Values are kept as typed. */
#pragma once

#include <glib.h>

typedef enum {
    TS_OPTION_FLAG, /* present or absent */
    TS_OPTION_CHOICE,
    TS_OPTION_TEXT,
    TS_OPTION_FILE,
} TsOptionType;

/* Lists of these end with a zeroed entry. */
typedef struct {
    const char *name; /* "half-life" */
    TsOptionType type;
    const char *title;       /* N_("Half-life") */
    const char *description; /* N_() */
    const char *values;      /* of a choice, "task|prio|cpu", the default first; else for --help, "DURATION" */
    /* What the window shows in place of `values`. Of a choice, N_("Task|Priority|CPU"), or NULL if they serve;
     * else an example for the empty field, N_("e.g. 5ms"). */
    const char *labels;
} TsOptionSpec;

/* A GHashTable from name to value that owns both. A flag's value is "". */
typedef GHashTable TsOptions;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsOptions, g_hash_table_unref)

TsOptions *ts_options_new(void);
TsOptions *ts_options_copy(TsOptions *options);

/* A NULL value unsets it. */
void ts_options_set(TsOptions *options, const char *name, const char *value);

/* `options` may be NULL. */
const char *ts_options_get(TsOptions *options, const char *name, const char *fallback);

/* One of each for every value of a choice. Free with g_strfreev(). */
GStrv ts_option_values(const TsOptionSpec *spec);
GStrv ts_option_labels(const TsOptionSpec *spec);

/* Refuses a value that is not among a choice's. */
gboolean ts_options_check(TsOptions *options, const TsOptionSpec *specs, GError **error);
