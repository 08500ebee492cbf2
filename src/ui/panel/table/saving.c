#include "ui/panel/table/saving.h"

#include "base/units.h"
#include "ui/panel/feedback.h"
#include "ui/panel/work.h"

#include <glib/gi18n-lib.h>

#define MOST_COPIED_ROWS 10000
#define MOST_QUICKLY_SAVED_ROWS 200000

typedef struct {
    TsTable *table;
    TsOutput output;
    char *path; /* or NULL for the clipboard */
    GOutputStream *stream;
    GCancellable *cancellable; /* the worker's, borrowed */
    GError *error;
} Saving;

static void saving_free(gpointer data)
{
    Saving *saving = data;
    ts_table_unref(saving->table);
    g_free(saving->path);
    g_clear_object(&saving->stream);
    g_clear_error(&saving->error);
    g_free(saving);
}

static ssize_t write_bytes(void *data, const char *bytes, size_t size)
{
    Saving *saving = data;
    gboolean is_written = !saving->error && g_output_stream_write_all(saving->stream, bytes, size, NULL,
                                                                      saving->cancellable, &saving->error);
    return is_written ? (ssize_t)size : 0;
}

static void write_table(Saving *saving, GCancellable *cancellable)
{
    saving->cancellable = cancellable;
    FILE *file = fopencookie(saving, "w", (cookie_io_functions_t){.write = write_bytes});
    g_autoptr(GError) error = NULL;
    ts_table_write(saving->table, &saving->output, file, &error);
    fclose(file);
    if (!saving->error)
        saving->error = g_steal_pointer(&error);
}

static void save_run(gpointer data, GCancellable *cancellable)
{
    Saving *saving = data;
    g_autoptr(GFile) file = g_file_new_for_path(saving->path);
    gboolean is_new = !g_file_query_exists(file, NULL);
    saving->stream =
        G_OUTPUT_STREAM(g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, &saving->error));
    if (!saving->stream)
        return;
    write_table(saving, cancellable);
    if (!saving->error && g_output_stream_close(saving->stream, NULL, &saving->error))
        return;

    /* A cancelled close drops the new content and keeps the old file. */
    g_autoptr(GCancellable) abandoned = g_cancellable_new();
    g_cancellable_cancel(abandoned);
    g_output_stream_close(saving->stream, abandoned, NULL);
    if (is_new)
        g_file_delete(file, NULL, NULL);
}

static void save_done(gpointer widget, gpointer data)
{
    Saving *saving = data;
    g_autofree char *saved = ts_describe_saved(saving->path);
    ts_toast(widget, "%s", saving->error ? saving->error->message : saved);
}

void ts_table_save(GtkWidget *widget, GCancellable **slot, TsTable *table, TsOutputFormat format,
                   const char *path)
{
    static const TsWorkType work = {save_run, save_done, saving_free};
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){ts_table_ref(table), {format, G_MAXUINT, TRUE}, g_strdup(path)};
    ts_work_start(slot, &work, saving, widget);
    if (ts_table_n_rows(table) > MOST_QUICKLY_SAVED_ROWS)
        ts_toast(widget, _("Saving the table…"));
}

static void copy_run(gpointer data, GCancellable *cancellable)
{
    Saving *saving = data;
    saving->stream = g_memory_output_stream_new_resizable();
    write_table(saving, cancellable);
    write_bytes(saving, "", 1);
}

static void copy_done(gpointer widget, gpointer data)
{
    Saving *saving = data;
    if (saving->error) {
        ts_toast(widget, "%s", saving->error->message);
        return;
    }
    const char *text = g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(saving->stream));
    if (ts_table_n_rows(saving->table) <= MOST_COPIED_ROWS) {
        ts_copy_text(widget, text);
        return;
    }
    g_autofree char *count = ts_format_count(MOST_COPIED_ROWS);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    ts_toast(widget, _("Copied the first %s rows. Save the table to get them all."), count);
}

void ts_table_copy(GtkWidget *widget, GCancellable **slot, TsTable *table, gboolean with_details)
{
    static const TsWorkType work = {copy_run, copy_done, saving_free};
    Saving *saving = g_new(Saving, 1);
    *saving = (Saving){ts_table_ref(table), {TS_OUTPUT_TEXT, MOST_COPIED_ROWS, with_details}};
    ts_work_start(slot, &work, saving, widget);
}
