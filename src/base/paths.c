#include "base/paths.h"

#include "config.h"

#include <dlfcn.h>
#include <libintl.h>
#include <locale.h>

char *ts_private_path(const char *name)
{
    static const char anchor;
    Dl_info object;
    dladdr(&anchor, &object);
    g_autofree char *library = g_canonicalize_filename(object.dli_fname, NULL);
    g_autofree char *folder = g_path_get_dirname(library);
    return g_build_filename(folder, name, NULL);
}

static char *built_or_installed(const char *built_folder, const char *installed_folder, const char *name)
{
    g_autofree char *marker = ts_private_path("../build.ninja");
    if (!g_file_test(marker, G_FILE_TEST_EXISTS))
        return g_build_filename(installed_folder, name, NULL);
    g_autofree char *folder = ts_private_path(built_folder);
    return g_build_filename(folder, name, NULL);
}

char *ts_data_path(const char *name)
{
    return built_or_installed("../data", TS_PKGDATADIR, name);
}

char *ts_manual_path(void)
{
    g_autofree char *path = built_or_installed("../data", TS_DOCDIR, "manual/index.html");
    return g_canonicalize_filename(path, NULL);
}

void ts_init_locale(void)
{
    g_autofree char *translations = built_or_installed("../po", TS_LOCALEDIR, NULL);
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C");
    bindtextdomain(GETTEXT_PACKAGE, translations);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
}

char *ts_cache_folder(void)
{
    char *folder = g_build_filename(g_get_user_cache_dir(), "timeslice", NULL);
    g_mkdir_with_parents(folder, 0700);
    return folder;
}
