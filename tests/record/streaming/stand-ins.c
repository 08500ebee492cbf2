#include "stand-ins.h"

#include "base/files.h"
#include "support/files.h"

#include <stdlib.h>
#include <unistd.h>

static char *folder;

static void remove_folder(void)
{
    ts_remove_tree(folder);
}

void stand_ins_install(void)
{
    folder = g_dir_make_tmp("timeslice-stand-ins-XXXXXX", NULL);
    g_assert_cmpint(atexit(remove_folder), ==, 0);
    g_autofree char *recorder =
        g_build_filename(g_getenv("G_TEST_BUILDDIR"), "record/streaming/scripted-recorder", NULL);
    g_autofree char *link = g_build_filename(folder, "timeslice-record", NULL);
    g_assert_true(g_file_test(recorder, G_FILE_TEST_IS_EXECUTABLE));
    g_assert_no_errno(symlink(recorder, link));
    g_autofree char *path =
        g_strdup_printf("%s/record/streaming/bin:%s", g_getenv("G_TEST_SRCDIR"), g_getenv("PATH"));
    g_setenv("PATH", path, TRUE);
    g_setenv("STAND_INS", folder, TRUE);
    stand_ins_play("");
}

void stand_ins_play(const char *script)
{
    g_autofree char *path = g_build_filename(folder, "script", NULL);
    g_assert_true(g_file_set_contents(path, script, -1, NULL));
}

const char *stand_ins_read(const char *note)
{
    g_autofree char *path = g_build_filename(folder, note, NULL);
    return ts_test_contents(path);
}
