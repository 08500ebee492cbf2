/* Which trace a folder stands for, and what is said when it stands for none. */
#include "base/files.h"
#include "readers/ctf/traces.h"
#include "readers/folder.h"
#include "readers/text/listing.h"

#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRACE "  bash-136  [000] d..2.  0.000001: tick: n=1\n"
#define LISTED "1000 0 136 tick n=1\n"
#define NOTE "We saw this:\n" TRACE "and wondered why.\nAsk the board's vendor.\n"
#define BASIC_EVENTS 20861

static void put(const char *top, const char *name, const char *text)
{
    ts_test_ctf_put(top, name, text, -1);
}

static void put_fixture(const char *top, const char *name, const char *fixture)
{
    const char *path = ts_test_fixture("%s", fixture);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    ts_test_ctf_put(top, name, g_mapped_file_get_contents(file), (gssize)g_mapped_file_get_length(file));
}

static void put_other_files(const char *top)
{
    put(top, "README", NOTE);
    put(top, "config", "cpus=4\n");
    put(top, "metadata", "board: 7\n");
    put(top, "empty", "");
    put(top, ".old/trace", TRACE);
    put(top, "chrome.json", "{\"traceEvents\": []}");
    put_fixture(top, "stats.txt", "peers/perf-sched-timehist-summary.txt");
    /* "Hello\n" in gzip's format. */
    static const char packed[] =
        "\x1f\x8b\x08\0\0\0\0\0\0\x03\xf3\x48\xcd\xc9\xc9\xe7\x02\0\x16\x35\x96\x31\x06\0\0\0";
    ts_test_ctf_put(top, "log.gz", packed, sizeof packed - 1);
    g_assert_no_errno(mkfifo(ts_test_ctf_path(top, "pipe"), 0600));
}

/* A CTF trace of one event, with no UUID to join it with another. */
static void put_ctf(const char *top, const char *name, const char *domain)
{
    g_autofree char *metadata =
        g_strdup_printf("/* CTF 1.8 */\ntrace { major = 1; minor = 8; byte_order = le; };\n"
                        "env { domain = \"%s\"; };\n"
                        "event { name = \"e\"; fields := struct { integer { size = 8; } x; }; };\n",
                        domain);
    put(ts_test_ctf_path(top, name), "metadata", metadata);
    put(ts_test_ctf_path(top, name), "stream", "1");
}

static void assert_choices(const char *top, const char *expected)
{
    g_auto(GStrv) choices = ts_list_folder_choices(top);
    g_autofree char *joined = g_strjoinv(" ", choices);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_one_trace(void)
{
    static const char *const fixtures[] = {"basic.dat", "basic-report.txt.xz"};
    for (guint i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        const char *top = ts_test_folder();
        put_other_files(top);
        put_fixture(top, "run/1/recording", fixtures[i]);
        g_assert_no_errno(symlink("run/1/recording", ts_test_ctf_path(top, "latest")));
        const TsStore *store = read_path(top);
        g_assert_cmpuint(store->n_events, ==, BASIC_EVENTS);
        g_assert_null(store->warnings[0]);
        assert_choices(top, "");
    }
}

static void test_no_trace(void)
{
    const char *top = ts_test_folder();
    put(top, "notes", "Hello\n");
    assert_refused(top, "the folder holds no trace");
    put(top, "a/chrome.json", "{\"traceEvents\": []}");
    assert_refused(top, "“a/chrome.json”: it is in Chrome’s JSON");
    put(top, "README", NOTE);
    assert_refused(top, "“a/chrome.json”: it is in Chrome’s JSON");

    top = ts_test_folder();
    put(top, "README", NOTE);
    g_assert_nonnull(strstr(read_path(top)->warnings[0], "“README” is shown"));
    put(top, "trace.dat", "\x17\x08\x44tracing6");
    assert_refused(top, "“trace.dat”: its trace.dat header is cut short");
}

static void test_several(void)
{
    const char *top = ts_test_folder();
    put_other_files(top);
    put(top, "run10/trace", TRACE);
    put_fixture(top, "run2/trace.xz", "basic-report.txt.xz");
    assert_refused(top, "several traces, so open one of them: “run2/trace.xz”, “run10/trace”");
    assert_choices(top, "run2/trace.xz run10/trace");
}

static void test_ctf_beside_others(void)
{
    const char *top = ts_test_folder();
    ts_test_ctf_copy(top, "session/kernel");
    put_ctf(top, "session/ust/uid/0/64-bit", "ust");
    put(top, "session/trace.txt", TRACE);
    put(top, "other.txt", TRACE);
    assert_choices(top, "other.txt session session/trace.txt");

    const TsStore *store = read_path(ts_test_ctf_path(top, "session/"));
    g_assert_cmpuint(store->n_events, ==, TS_TEST_LTTNG_EVENTS + 1);
    g_assert_nonnull(strstr(store->warnings[0], "passed over: “trace.txt”"));
}

static void test_ctf_sessions(void)
{
    const char *top = ts_test_folder();
    ts_test_ctf_copy(top, "monday/snapshot-0/kernel");
    ts_test_ctf_copy(top, "monday/snapshot-1/kernel");
    assert_choices(top, "");
    put_ctf(top, "tuesday/kernel", "kernel");
    put_ctf(top, "tuesday/ust/pid/a", "ust");
    put_ctf(top, "wednesday/ust/pid/a", "ust");
    put_ctf(top, "wednesday/ust/pid/b", "ust");
    assert_choices(top, "monday tuesday wednesday/ust/pid");
    assert_refused(top, "“monday”, “tuesday”");
    g_assert_cmpuint(read_path(ts_test_ctf_path(top, "tuesday"))->n_events, ==, 2);
}

static void assert_denied(const char *top, const char *name, const char *cause)
{
    const char *path = ts_test_ctf_path(top, name);
    g_assert_no_errno(chmod(path, 0));
    assert_refused(top, cause);
    g_assert_no_errno(chmod(path, 0700));
}

static void test_permissions(void)
{
    const char *top = ts_test_folder();
    ts_test_ctf_copy(top, "kernel");
    assert_denied(top, "kernel/channel0_1", "“kernel/channel0_1”: Permission denied");
    assert_denied(top, "kernel/metadata", "“kernel/metadata”: Permission denied");
    assert_denied(top, "kernel", "“kernel”: Permission denied");
    assert_denied(top, "", "Permission denied");
    put_ctf(top, "ust/uid/0/64-bit", "ust");
    assert_denied(top, "kernel", "“kernel”: Permission denied");

    top = ts_test_folder();
    put(top, "a/trace", TRACE);
    assert_denied(top, "a/trace", "“a/trace”: Permission denied");
    put(top, "secret", "");
    g_assert_no_errno(chmod(ts_test_ctf_path(top, "secret"), 0));
    const TsStore *store = read_path(top);
    g_assert_cmpstr(list_events(store), ==, LISTED);
    assert_warns(store, "“secret” is passed over: Permission denied");
}

static void test_limit(void)
{
    /* A disk can take a minute to remove so many folders. */
    char top[] = "/dev/shm/timeslice-test-XXXXXX";
    if (!g_mkdtemp(top)) {
        g_test_skip("/dev/shm cannot be written");
        return;
    }
    for (guint i = 0; i < TS_MAX_SEARCHED_FOLDERS; i++) {
        g_autofree char *path = g_strdup_printf("%s/%u", top, i);
        g_assert_no_errno(mkdir(path, 0700));
    }
    assert_refused(top, "limit of 20000 folders");
    ts_remove_tree(top);
}

/* Root too then obeys a file's mode. */
static void drop_capabilities(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    g_assert_no_errno((int)syscall(SYS_capset, &header, none));
}

int main(int argc, char **argv)
{
    drop_capabilities();
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folders/one-trace", test_one_trace);
    g_test_add_func("/folders/no-trace", test_no_trace);
    g_test_add_func("/folders/several", test_several);
    g_test_add_func("/folders/ctf-beside-others", test_ctf_beside_others);
    g_test_add_func("/folders/ctf-sessions", test_ctf_sessions);
    g_test_add_func("/folders/permissions", test_permissions);
    g_test_add_func("/folders/limit", test_limit);
    return g_test_run();
}
