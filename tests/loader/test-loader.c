/* The helper's failures, and the cache. */
#include "base/files.h"
#include "base/paths.h"
#include "loader/cache-key.h"
#include "loader/cache.h"
#include "loader/decoding.h"
#include "loader/keeper.h"
#include "loader/loader.h"
#include "loader/workspace.h"
#include "support/lines.h"
#include "support/programs.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define TWO_EVENTS TS_SWITCH(0, 1.000000, idle, 0, R, a, 1) TS_SWITCH(0, 1.000050, a, 1, S, idle, 0)

static void assert_helper_fails(const char *script, guint stall_ms, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strconcat("#!/bin/sh\n", script, "\n", NULL);
    const char *helper = ts_test_file("helper", text, -1);
    g_chmod(helper, 0700);
    g_assert_false(
        ts_decode(&(TsDecoding){helper, "trace", ts_test_folder(), STDERR_FILENO, stall_ms}, NULL, &error));
    ts_assert_has_text(error->message, cause);
}

static void test_helper_dies(void)
{
    assert_helper_fails("kill -KILL $$", 60000, "the decoder died");
    assert_helper_fails("ulimit -c 0; kill -BUS $$", 60000, "cut short while it was being read");
}

static void test_helper_stalls(void)
{
    assert_helper_fails("trap '' TERM; exec sleep 600", 200, "no progress");
}

static void test_no_room_to_write(void)
{
    struct rlimit usual;
    const char *trace = ts_test_fixture("basic.dat");
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, usual.rlim_max});
    const TsTestRun *run = ts_test_run("info", trace, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    g_assert_cmpint(run->status, ==, 1);
    ts_assert_has_text(run->err, "File too large");
}

/* Keeps the events of `content` as if they were those of `path`, so that a use of the cache shows. */
static char *plant(const char *path, const char *content, guint64 limit)
{
    g_autofree char *folder = ts_cache_folder();
    g_autofree char *helper = ts_private_path("timeslice-reader");
    g_autoptr(TsCacheEntry) entry = ts_cache_entry_new(path);
    entry->limit = limit;
    const int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    g_assert_true(ts_decode(&(TsDecoding){helper, content, ts_test_folder(), fd, 60000}, NULL, NULL));
    ts_cache_keep_store(entry, fd);
    close(fd);
    return g_strconcat(folder, "/", entry->key, ".store", NULL);
}

static guint count_events(const char *path, gboolean use_cache)
{
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    ts_loader_set_use_cache(loader, use_cache);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, NULL);
    ts_keeper_finish();
    return ts_trace_count_events(trace);
}

static void test_cache(void)
{
    const char *other = ts_test_fixture("ab-after.dat");
    const char *path = ts_test_file("trace.txt", TWO_EVENTS, -1);
    g_autofree char *kept = plant(path, other, TS_CACHE_LIMIT);
    GStatBuf status;
    g_assert_cmpint(g_stat(kept, &status), ==, 0);
    g_assert_cmpint(status.st_mode & 0077, ==, 0);
    g_assert_cmpuint(count_events(path, TRUE), ==, 17406);
    g_assert_cmpuint(count_events(path, FALSE), ==, 2);

    const int fd = open(kept, O_WRONLY | O_CLOEXEC);
    g_assert_cmpint(pwrite(fd, "damage", 6, status.st_size / 2), ==, 6);
    close(fd);
    g_assert_cmpuint(count_events(path, TRUE), ==, 2);
}

static void test_stale_cache(void)
{
    const char *other = ts_test_fixture("ab-after.dat");
    const char *path = ts_test_file("trace.txt", TWO_EVENTS, -1);
    g_free(plant(path, other, TS_CACHE_LIMIT));
    g_assert_true(g_file_set_contents(path, TWO_EVENTS, -1, NULL));
    g_assert_cmpuint(count_events(path, TRUE), ==, 2);
}

static void test_partial_read_is_not_kept(void)
{
    const char *path = ts_test_file("trace.txt", TWO_EVENTS TWO_EVENTS, -1);
    g_autofree char *kept = plant(path, ts_test_file("cut.txt", TWO_EVENTS "a-1 [00", -1), TS_CACHE_LIMIT);
    g_assert_false(g_file_test(kept, G_FILE_TEST_EXISTS));
    g_assert_cmpuint(count_events(path, TRUE), ==, 4);
}

static void test_grown_file_is_not_kept(void)
{
    const char *path = ts_test_file("trace.txt", TWO_EVENTS, -1);
    g_autofree char *folder = ts_cache_folder();
    g_autofree char *helper = ts_private_path("timeslice-reader");
    g_autoptr(TsCacheEntry) entry = ts_cache_entry_new(path);
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(folder, NULL);
    g_assert_true(
        ts_decode(&(TsDecoding){helper, path, workspace->scratch, workspace->store_fd, 60000}, NULL, NULL));
    g_assert_cmpint(truncate(path, 1000), ==, 0);
    g_assert_false(ts_cache_keep_store(entry, workspace->store_fd));
    g_assert_null(ts_cache_find_store(entry, NULL));
}

static void test_key_covers_what_is_read(void)
{
    const char *folder = ts_test_folder();
    g_assert_cmpint(
        ts_test_shell(folder, "mkdir -p ctf a/b; echo 1 | tee ctf/metadata ctf/s0 ctf/s1 t a/t; ln -s a/b link")
            ->status,
        ==, 0);
    static const char *const cases[][2] = {
        {"ctf/s0", "echo 2 >>ctf/s1"}, {"ctf/metadata", "echo 2 >>ctf/s1"}, {"link/../t", "echo 2 >>a/t"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_build_filename(folder, cases[i][0], NULL);
        g_autofree char *before = ts_cache_key(path);
        ts_test_shell(folder, cases[i][1]);
        g_autofree char *after = ts_cache_key(path);
        g_assert_cmpstr(before, !=, after);
    }
}

/* As when another load has just closed it: the helper's output pipe then gets that number. */
static void test_low_descriptor_is_free(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
        g_test_trap_assert_passed();
        return;
    }
    const int lowest = dup2(STDERR_FILENO, STDERR_FILENO + 1);
    g_autofree char *helper = ts_private_path("timeslice-reader");
    const char *path = ts_test_file("trace.txt", TWO_EVENTS, -1);
    g_autoptr(TsWorkspace) workspace = ts_workspace_new(ts_test_folder(), NULL);
    close(lowest);
    g_autoptr(GError) error = NULL;
    ts_decode(&(TsDecoding){helper, path, workspace->scratch, workspace->store_fd, 60000}, NULL, &error);
    g_assert_no_error(error);
}

static void test_sweep(void)
{
    const char *folder = ts_test_folder();
    g_autoptr(TsWorkspace) live = ts_workspace_new(folder, NULL);
    ts_test_shell(folder, "mkdir -p timeslice-mine/x timeslice-11111111-1111-4111-8111-111111111111/0\n"
                          "ln -s timeslice-mine timeslice-22222222-2222-4222-8222-222222222222");
    ts_workspace_sweep(folder);
    g_assert_true(g_file_test(live->scratch, G_FILE_TEST_IS_DIR));
    g_clear_pointer(&live, ts_workspace_free);
    g_assert_cmpstr(
        ts_test_shell(folder, "ls . timeslice-mine")->out, ==,
        ".:\ntimeslice-22222222-2222-4222-8222-222222222222\ntimeslice-mine\n\ntimeslice-mine:\nx\n");
}

/* The first command waits on its input, with a copy of it begun. */
static void test_scratch_of_killed_process(void)
{
    const TsTestRun *run = ts_test_shell(
        ts_test_folder(), "export XDG_CACHE_HOME=$PWD/w TMPDIR=$PWD/w; mkdir w; mkfifo in\n"
                          "copies() { find w -name input | wc -l; }\n"
                          "setsid timeslice info in & exec 9>in\n"
                          "until [ $(copies) = 1 ]; do sleep 0.01; done\n"
                          "timeslice info \"$F/ab-after.dat\" >/dev/null; copies\n"
                          "kill -s STOP -- -$!; kill -s KILL -- -$!; wait; copies\n"
                          "timeslice info \"$F/ab-after.dat\" >/dev/null; find w -name 'timeslice-*' | wc -l");
    g_assert_cmpstr(run->out, ==, "1\n1\n0\n");
}

static void test_full_cache_folder(void)
{
    const char *folder = ts_test_folder();
    if (ts_test_shell(folder, "mkdir small; unshare -Urm mount -t tmpfs none small")->status != 0) {
        g_test_skip("a small file system cannot be mounted here");
        return;
    }
    const TsTestRun *run =
        ts_test_shell(folder, "unshare -Urm sh <<'END'\n"
                              "mount -t tmpfs -o size=64k none small; export XDG_CACHE_HOME=$PWD/small\n"
                              "gzip <\"$F/ab-after.dat\" >packed\n"
                              "{ timeslice info \"$F/ab-after.dat\"; timeslice info packed; cat packed | "
                              "timeslice info -; } | grep -c 17,406\n"
                              "TMPDIR=$PWD/small timeslice info packed; find small -mindepth 1\n"
                              "END");
    g_assert_cmpstr(run->out, ==, "3\nsmall/timeslice\n");
    ts_assert_has_text(run->err, "No space left on device; it needs room in");
}

static void test_cache_limit(void)
{
    const char *other = ts_test_fixture("ab-after.dat");
    g_autofree char *older = plant(ts_test_file("a", "a", -1), other, TS_CACHE_LIMIT);
    GStatBuf status;
    g_stat(older, &status);
    utimensat(AT_FDCWD, older, (struct timespec[]){{1}, {1}}, 0);
    g_autofree char *newer = plant(ts_test_file("b", "b", -1), other, status.st_size * 3 / 2);
    g_assert_false(g_file_test(older, G_FILE_TEST_EXISTS));
    g_assert_true(g_file_test(newer, G_FILE_TEST_EXISTS));
}

static void test_unwritable_cache(void)
{
    g_autofree char *folder = ts_cache_folder();
    ts_remove_tree(folder);
    g_assert_true(g_file_set_contents(folder, "in the way", -1, NULL));
    g_assert_cmpuint(count_events(ts_test_file("trace.txt", TWO_EVENTS, -1), TRUE), ==, 2);
    g_unlink(folder);
}

static void note_fraction(TsLoader *loader, GParamSpec *property, GArray *fractions)
{
    g_array_append_val(fractions, (double){ts_loader_get_fraction(loader)});
}

/* With a kept store, all the progress is the model's. */
static void test_progress_goes_on_after_decoding(void)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < 100000; i++)
        g_string_append(text, TWO_EVENTS);
    const char *path = ts_test_file("long.txt", text->str, -1);
    g_free(plant(path, path, TS_CACHE_LIMIT));
    g_autoptr(TsLoader) loader = ts_loader_new(path);
    g_autoptr(GArray) fractions = g_array_new(FALSE, FALSE, sizeof(double));
    g_signal_connect(loader, "notify::fraction", G_CALLBACK(note_fraction), fractions);
    g_autoptr(TsTrace) trace = ts_loader_load(loader, NULL, NULL);
    g_assert_nonnull(trace);
    ts_keeper_finish();
    g_assert_cmpuint(fractions->len, >, 3);
    for (guint i = 1; i < fractions->len; i++)
        g_assert_cmpfloat(g_array_index(fractions, double, i), >, g_array_index(fractions, double, i - 1));
    g_assert_cmpfloat(ts_loader_get_fraction(loader), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/loader/helper-dies", test_helper_dies);
    g_test_add_func("/loader/helper-stalls", test_helper_stalls);
    g_test_add_func("/loader/no-room-to-write", test_no_room_to_write);
    g_test_add_func("/loader/cache", test_cache);
    g_test_add_func("/loader/stale-cache", test_stale_cache);
    g_test_add_func("/loader/partial-read-is-not-kept", test_partial_read_is_not_kept);
    g_test_add_func("/loader/grown-file-is-not-kept", test_grown_file_is_not_kept);
    g_test_add_func("/loader/key-covers-what-is-read", test_key_covers_what_is_read);
    g_test_add_func("/loader/low-descriptor-is-free", test_low_descriptor_is_free);
    g_test_add_func("/loader/sweep", test_sweep);
    g_test_add_func("/loader/scratch-of-killed-process", test_scratch_of_killed_process);
    g_test_add_func("/loader/full-cache-folder", test_full_cache_folder);
    g_test_add_func("/loader/cache-limit", test_cache_limit);
    g_test_add_func("/loader/progress-goes-on-after-decoding", test_progress_goes_on_after_decoding);
    g_test_add_func("/loader/unwritable-cache", test_unwritable_cache);
    return ts_test_run_with_own_cache();
}
