/* Finds plugin modules, and registers what they offer beside the built-in decoders, lanes and reports. */
#pragma once

#include <gio/gio.h>

/* The setting that names the plugins which the window does not load. */
#define TS_DISABLED_PLUGINS_KEY "disabled-plugins"

typedef enum {
    TS_MODULE_LOADED,
    TS_MODULE_DISABLED, /* and so never opened */
    TS_MODULE_SKIPPED,
} TsModuleStatus;

/* All text is plain, valid UTF-8. */
typedef struct {
    char *name; /* the file's, without ".so" */
    char *path;
    TsModuleStatus status;
    char *description; /* NULL unless it is loaded */
    char *problem;     /* a sentence that says why it is skipped; else NULL */
} TsModule;

/* Call it once, after ts_init_locale() and before any trace is opened or report listed. It leaves out the
 * modules named in `disabled`, which may be NULL, and in $TIMESLICE_DISABLED_PLUGINS. */
void ts_plugins_load(const char *const *disabled);

/* Every TsModule found, in the order of the search. Of several with one name, only the first is listed. */
const GSList *ts_plugins(void);

/* Changes the setting, which the window reads when it starts. FALSE if that is not writable. */
gboolean ts_plugins_switch(GSettings *settings, const char *name, gboolean is_on);
