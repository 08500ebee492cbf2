/* What the user has done to the rows, by key, so that it holds for any trace. */
#pragma once

#include <glib.h>

#define TS_MIN_ROW_HEIGHT 8
#define TS_MAX_ROW_HEIGHT 2000

typedef enum {
    TS_CHOICE_UNSET,
    TS_CHOICE_NO,
    TS_CHOICE_YES,
} TsChoice;

typedef struct {
    TsChoice expanded;
    TsChoice shown;
    gboolean is_pinned;
    gboolean has_rank;
    double rank;
    int height; /* or 0 */
} TsRowSetting;

typedef struct {
    GHashTable *rows;        /* from key to TsRowSetting */
    GHashTable *switches;    /* from a lane's name to TsChoice */
    GPtrArray *pinned;       /* keys, in order */
    GPtrArray *listed;       /* the keys of tasks that have a row below the CPUs */
    gboolean omits_defaults; /* only lanes that are switched on show */
} TsRowSettings;

TsRowSettings *ts_row_settings_new(void);
TsRowSettings *ts_row_settings_copy(const TsRowSettings *settings);
void ts_row_settings_free(TsRowSettings *settings);

/* Never NULL. */
const TsRowSetting *ts_row_settings_get(const TsRowSettings *settings, const char *key);
TsRowSetting *ts_row_settings_edit(TsRowSettings *settings, const char *key);

void ts_row_settings_pin(TsRowSettings *settings, const char *key, gboolean is_pinned);
void ts_row_settings_switch(TsRowSettings *settings, const char *name, gboolean is_shown);
TsChoice ts_row_settings_get_switch(const TsRowSettings *settings, const char *name);

static inline TsChoice ts_choice_of(gboolean value)
{
    return value ? TS_CHOICE_YES : TS_CHOICE_NO;
}

static inline gboolean ts_choice_or(TsChoice choice, gboolean fallback)
{
    return choice == TS_CHOICE_UNSET ? fallback : choice == TS_CHOICE_YES;
}
