#include "ui/panel/table/table-saving.h"

#include "base/saving.h"
#include "base/units.h"
#include "base/work.h"
#include "ui/feedback.h"
#include "ui/panel/pages/page.h"

#include <glib/gi18n-lib.h>

#define MOST_COPIED_ROWS 10000
#define MOST_QUICKLY_SAVED_ROWS 200000

typedef struct {
    TsTable *table;
    TsOutput output;
    char *path; /* or NULL for the clipboard */
    GStrv inputs;
    char *text; /* for the clipboard */
    GError *error;
} Saving;

static void saving_clear(gpointer data)
{
    Saving *saving = data;
    ts_table_unref(saving->table);
    g_free(saving->path);
    g_strfreev(saving->inputs);
    free(saving->text);
    g_clear_error(&saving->error);
}

static void write_table(FILE *file, gconstpointer data)
{
    const Saving *saving = data;
    ts_table_write(saving->table, &saving->output, file, NULL);
}

static void save_run(gpointer data, GCancellable *cancellable)
{
    Saving *saving = data;
    const TsDestination destination = {saving->path, (const char *const *)saving->inputs};
    ts_save(&destination, write_table, saving, cancellable, &saving->error);
}

static void save_done(gpointer widget, gpointer data)
{
    Saving *saving = data;
    g_autofree char *saved = ts_describe_saved(saving->path);
    ts_toast(widget, "%s", saving->error ? saving->error->message : saved);
}

void ts_table_save(GtkWidget *widget, GCancellable **slot, TsTable *table, TsOutputFormat format,
                   gboolean with_details, const char *path)
{
    static const TsWorkType work = {save_run, save_done, saving_clear, sizeof(Saving), .turn = TS_TURN_LAST};
    const Saving saving = {
        ts_table_ref(table), {format, G_MAXUINT, with_details}, g_strdup(path), ts_page_list_inputs(widget)};
    ts_work_start(slot, &work, &saving, widget);
    if (ts_table_n_rows(table) > MOST_QUICKLY_SAVED_ROWS)
        ts_toast(widget, _("Saving the table…"));
}

static void copy_run(gpointer data, GCancellable *cancellable)
{
    Saving *saving = data;
    size_t size;
    FILE *file = open_memstream(&saving->text, &size);
    ts_table_write(saving->table, &saving->output, file, &saving->error);
    fclose(file);
}

static void copy_done(gpointer widget, gpointer data)
{
    Saving *saving = data;
    if (saving->error) {
        ts_toast(widget, "%s", saving->error->message);
        return;
    }
    const char *text = saving->text;
    if (ts_table_n_rows(saving->table) <= MOST_COPIED_ROWS) {
        ts_copy_text(widget, text);
        return;
    }
    g_autofree char *count = ts_format_count(MOST_COPIED_ROWS);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
    ts_toast(widget, _("Copied the first %s rows. Save the table to get them all."), count);
}

void ts_table_copy(GtkWidget *widget, GCancellable **slot, TsTable *table, TsOutputFormat format,
                   gboolean with_details)
{
    static const TsWorkType work = {copy_run, copy_done, saving_clear, sizeof(Saving)};
    const Saving saving = {ts_table_ref(table), {format, MOST_COPIED_ROWS, with_details}};
    ts_work_start(slot, &work, &saving, widget);
}
