#include "query/details.h"

#include "base/containers.h"
#include "base/text.h"
#include "base/units.h"

#include <glib/gi18n-lib.h>

static void clear_line(gpointer data)
{
    TsDetail *line = data;
    g_free(line->text);
    g_free(line->value);
}

TsDetails *ts_details_new(void)
{
    TsDetails *details = TS_NEW(TsDetails, .title = g_strdup(""), .lines = TS_ARRAY_OF(TsDetail));
    g_array_set_clear_func(details->lines, clear_line);
    return details;
}

void ts_details_free(TsDetails *details)
{
    g_free(details->title);
    g_free(details->subtitle);
    g_array_unref(details->lines);
    g_free(details);
}

static char *copy_text(const char *text)
{
    return text ? ts_text_printable(text) : NULL;
}

void ts_details_set_title(TsDetails *details, const char *title, const char *subtitle)
{
    g_free(details->title);
    g_free(details->subtitle);
    details->title = copy_text(title);
    details->subtitle = copy_text(subtitle);
}

TsDetail *ts_details_add(TsDetails *details, TsDetailKind kind, const char *text, const char *value,
                         const TsTarget *link)
{
    const TsDetail line = {.kind = kind,
                           .text = copy_text(text),
                           .value = copy_text(value),
                           .is_link = link != NULL,
                           .link = link ? *link : TS_NO_TARGET};
    g_array_append_val(details->lines, line);
    return &g_array_index(details->lines, TsDetail, details->lines->len - 1);
}

void ts_details_add_rest(TsDetails *details, guint n_items, guint n_listed)
{
    if (n_items <= n_listed)
        return;
    const guint n_more = n_items - n_listed;
    g_autofree char *text = g_strdup_printf(ngettext("and %u more", "and %u more", n_more), n_more);
    ts_details_add(details, TS_DETAIL_SENTENCE, text, NULL, NULL);
}

char *ts_format_task(const TsTask *task)
{
    return g_strdup_printf("%s (%d)", task->name, task->tid);
}

char *ts_details_to_text(const TsDetails *details)
{
    GString *out = g_string_new(details->title);
    if (details->subtitle)
        g_string_append_printf(out, "\n%s", details->subtitle);
    TS_FOR_EACH (const TsDetail, line, details->lines) {
        g_string_append_printf(out, "%s%s", line->kind == TS_DETAIL_HEADING ? "\n\n" : "\n", line->text);
        if (line->value)
            g_string_append_printf(out, ": %s", line->value);
    }
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}

char *ts_format_place(gint64 time, guint cpu)
{
    g_autofree char *text = ts_format_time(time);
    return cpu == TS_NO_CPU ? g_strdup_printf(_("At %s s"), text)
                            : g_strdup_printf(_("On CPU %u at %s s"), cpu, text);
}
