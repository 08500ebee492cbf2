#include "readers/folder.h"

#include "readers/ctf/ctf-reader.h"
#include "readers/ctf/recordings.h"

#include <errno.h>
#include <glib/gi18n.h>

enum {
    MAX_NAMED = 20,
};

/* A CTF recording's own folder stands for it whatever else lies there, as no other path would. So does an
 * archive with one recording, since nothing in it can be named. NULL if there is no trace, or a choice. */
static const TsFoundTrace *choose(const TsSearch *search, TsSearchKind kind)
{
    const TsFoundTrace *recording = NULL;
    guint n_recordings = 0;
    TS_FOR_EACH_POINTER (const TsFoundTrace, trace, search->traces) {
        if (search->traces->len == 1 || g_str_equal(trace->path, search->top))
            return trace;
        n_recordings += trace->ctf_folders != NULL;
        recording = trace->ctf_folders ? trace : recording;
    }
    return kind == TS_SEARCH_UNPACKED && n_recordings == 1 ? recording : NULL;
}

/* Free with g_free(). */
static char *name_traces(const TsSearch *search, const TsFoundTrace *except)
{
    GString *names = g_string_new(NULL);
    guint n_traces = 0;
    TS_FOR_EACH_POINTER (const TsFoundTrace, trace, search->traces) {
        if (trace == except || n_traces++ >= MAX_NAMED)
            continue;
        g_string_append(names, names->len ? ", " : "");
        g_string_append_printf(names, _("“%s”"), ts_search_relative(search, trace->path));
    }
    if (n_traces > MAX_NAMED)
        g_string_append_printf(names, ngettext(" and %u more", " and %u more", n_traces - MAX_NAMED),
                               n_traces - MAX_NAMED);
    return g_string_free(names, FALSE);
}

static gboolean fail_as_unreadable(const TsSearch *search, const char *path, GError **error)
{
    if (g_str_equal(path, search->top))
        return ts_fail(error, TS_ERROR_INPUT, "%s", g_strerror(EACCES));
    return ts_fail(error, TS_ERROR_INPUT, _("“%s”: %s"), ts_search_relative(search, path), g_strerror(EACCES));
}

static gboolean read_file(const TsSource *source, const TsSearch *search, const char *path,
                          TsStoreWriter *writer, GError **error)
{
    const char *relative = ts_search_relative(search, path);
    if (source->depth == 0)
        ts_store_writer_set_blob(writer, TS_BLOB_CHOSEN_FILE, relative, strlen(relative));
    g_autoptr(GError) cause = NULL;
    return ts_read_path(path, source->scratch, source->depth, writer, &cause) ||
           ts_fail(error, cause->domain == TS_ERROR ? (TsError)cause->code : TS_ERROR_INPUT, _("“%s”: %s"),
                   relative, cause->message);
}

static gboolean explain_no_choice(const TsSource *source, const TsSearch *search, TsSearchKind kind,
                                  TsStoreWriter *writer, GError **error)
{
    const gboolean is_archive = kind == TS_SEARCH_UNPACKED;
    g_autofree char *names = name_traces(search, NULL);
    if (search->traces->len && search->is_doubtful)
        return ts_fail(error, TS_ERROR_INPUT, _("none of its files is clearly a trace, but these may be: %s"),
                       names);
    if (search->traces->len)
        return ts_fail(error, TS_ERROR_INPUT,
                       is_archive ? _("it holds several traces, so unpack it and open one of them: %s")
                                  : _("the folder holds several traces, so open one of them: %s"),
                       names);
    if (search->unreadable->len)
        return fail_as_unreadable(search, search->unreadable->pdata[0], error);
    if (search->is_cut_off)
        return ts_fail(error, TS_ERROR_INPUT,
                       _("no trace was found before the search stopped at its limit of %u folders or %u files: "
                         "open a folder closer to the trace"),
                       TS_MAX_SEARCHED_FOLDERS, TS_MAX_SEARCHED_FILES);
    if (search->foreign->len)
        return read_file(source, search, search->foreign->pdata[0], writer, error);
    return ts_fail(error, TS_ERROR_INPUT,
                   is_archive ? _("the archive holds no trace") : _("the folder holds no trace"));
}

static gboolean has_name(const char *path, const char *name)
{
    g_autofree char *own_name = g_path_get_basename(path);
    return g_str_equal(own_name, name);
}

/* Without one of its streams or chunks, a recording would give wrong figures. */
static gboolean check_access(const TsSearch *search, const TsFoundTrace *trace, TsStoreWriter *writer,
                             GError **error)
{
    const char *first = NULL;
    TS_FOR_EACH_POINTER (const char, path, search->unreadable) {
        if (has_name(path, "lost+found"))
            continue;
        if (trace->ctf_folders && ts_ctf_may_belong(trace, path))
            return fail_as_unreadable(search, path, error);
        first = first ? first : path;
    }
    if (first)
        ts_store_writer_warn(writer, _("“%s” is passed over: %s."), ts_search_relative(search, first),
                             g_strerror(EACCES));
    return TRUE;
}

static void warn_of_choice(const TsSearch *search, const TsFoundTrace *trace, TsStoreWriter *writer)
{
    g_autofree char *others = name_traces(search, trace);
    if (*others)
        ts_store_writer_warn(writer, _("The CTF trace is shown, and the traces beside it are passed over: %s."),
                             others);
    if (search->is_doubtful)
        ts_store_writer_warn(writer, _("“%s” is shown, as no other file here looks like a trace."),
                             ts_search_relative(search, trace->path));
    if (search->is_cut_off)
        ts_store_writer_warn(writer, _("The search for traces stopped at its limit of %u folders or %u files."),
                             TS_MAX_SEARCHED_FOLDERS, TS_MAX_SEARCHED_FILES);
}

gboolean ts_read_folder(const TsSource *source, const char *path, TsSearchKind kind, TsStoreWriter *writer,
                        GError **error)
{
    const TsSource folder = {.kind = TS_SOURCE_DIRECTORY,
                             .path = path,
                             .scratch = source->scratch,
                             .depth = source->depth + (kind == TS_SEARCH_UNPACKED)};
    g_autoptr(TsSearch) search = ts_search_new(path, kind);
    const TsFoundTrace *trace = choose(search, kind);
    if (!trace)
        return explain_no_choice(&folder, search, kind, writer, error);
    if (!check_access(search, trace, writer, error))
        return FALSE;
    warn_of_choice(search, trace, writer);
    return trace->ctf_folders ? ts_read_ctf(&folder, trace->ctf_folders, writer, error)
                              : read_file(&folder, search, trace->path, writer, error);
}

GStrv ts_list_folder_choices(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_new0(char *, 1);
    g_autoptr(TsSearch) search = ts_search_new(path, TS_SEARCH_FOLDER);
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    const guint n_choices = choose(search, TS_SEARCH_FOLDER) ? 0 : search->traces->len;
    for (guint i = 0; i < n_choices; i++)
        g_strv_builder_add(choices,
                           ts_search_relative(search, ((TsFoundTrace *)search->traces->pdata[i])->path));
    return g_strv_builder_end(choices);
}

static gboolean read_source(const TsSource *source, TsStoreWriter *writer, GError **error)
{
    return ts_read_folder(source, source->path, TS_SEARCH_FOLDER, writer, error);
}

static const TsReader folder_reader = {
    .order = TS_READER_FOLDER, .kind = TS_SOURCE_DIRECTORY, .read = read_source};
TS_REGISTER(ts_reader_register, folder_reader)
