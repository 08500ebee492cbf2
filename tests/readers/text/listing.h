/* A store as text to compare: a line per event, "TIME CPU PID NAME FIELDS", with text values in quotes. */
#pragma once

#include "support/reading.h"

static inline void append_listed_fields(const TsEvent *event, GString *out)
{
    g_string_append(out, event->klass->name);
    for (guint i = 0; i < event->klass->n_fields; i++) {
        const TsField *field = &event->klass->fields[i];
        const char *quote = field->type == TS_FIELD_TEXT ? "'" : "";
        g_string_append_printf(out, " %s=%s", field->name, quote);
        ts_event_append_value(event, field, out);
        g_string_append(out, quote);
    }
}

/* Freed when the test ends. */
static inline const char *list_events(const TsStore *store)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < store->n_events; i++) {
        const TsEvent event = ts_store_event(store, i);
        g_string_append_printf(out, "%" G_GINT64_FORMAT " %d %d ", event.time,
                               event.cpu == TS_NO_CPU ? -1 : (int)event.cpu, ts_event_pid(&event));
        append_listed_fields(&event, out);
        g_string_append_c(out, '\n');
    }
    g_test_queue_free(out->str);
    return g_string_free(out, FALSE);
}

/* "CPU BEGIN-END COUNT;" for each loss. Freed when the test ends. */
static inline const char *list_losses(const TsStore *store)
{
    GString *out = g_string_new(NULL);
    for (const TsLoss *loss = store->losses; store->n_losses && loss < store->losses + store->n_losses; loss++)
        g_string_append_printf(out, "%d %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT " %" G_GINT64_FORMAT ";",
                               loss->cpu == TS_NO_CPU ? -1 : (int)loss->cpu, loss->begin, loss->end,
                               loss->count);
    g_test_queue_free(out->str);
    return g_string_free(out, FALSE);
}

/* Asserts that the file opens. Freed when the test ends. */
static inline TsStore *read_path(const char *path)
{
    g_autoptr(GError) error = NULL;
    TsStore *store = ts_test_read(path, &error);
    g_assert_no_error(error);
    g_test_queue_destroy((GDestroyNotify)ts_store_free, store);
    return store;
}

static inline TsStore *read_string(const char *text)
{
    return read_path(ts_test_file("trace", text, -1));
}

static inline void assert_refused(const char *path, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(ts_test_read(path, &error));
    if (!strstr(error->message, cause))
        g_error("“%s” does not say “%s”", error->message, cause);
}

/* Asserts that there is one warning, and that it says this. */
static inline void assert_warns(const TsStore *store, const char *text)
{
    g_assert_cmpuint(g_strv_length((char **)store->warnings), ==, 1);
    if (!strstr(store->warnings[0], text))
        g_error("“%s” does not say “%s”", store->warnings[0], text);
}
