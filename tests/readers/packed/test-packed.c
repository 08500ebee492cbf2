/* fixtures/perf.data.xz and perf-callchains.data.xz were made for this project with perf on Linux 6.1. The
 * second has call chains and no build ids. */
#include "readers/text/listing.h"

#include <archive.h>
#include <archive_entry.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <zlib.h>

#define TRACE "  bash-136  [000] d..2.  0.000001: tick: n=1\n"
#define LISTED "1000 0 136 tick n=1\n"

typedef struct {
    const char *name;
    const char *contents; /* or the target of a link */
    gboolean is_link;
    gsize size; /* 0: that of the string */
} Member;

/* `members` ends with one that has no name. Freed when the test ends. */
static const char *pack(const char *format, const char *filter, const Member *members)
{
    const char *path = ts_test_file("packed", "", 0);
    struct archive *archive = archive_write_new();
    g_assert_cmpint(archive_write_set_format_by_name(archive, format), ==, ARCHIVE_OK);
    g_assert_true(!filter || archive_write_add_filter_by_name(archive, filter) == ARCHIVE_OK);
    g_assert_cmpint(archive_write_open_filename(archive, path), ==, ARCHIVE_OK);
    for (const Member *member = members; member->name; member++) {
        struct archive_entry *entry = archive_entry_new();
        const gsize size = member->is_link ? 0 : member->size ? member->size : strlen(member->contents);
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_mode(entry, (member->is_link ? AE_IFLNK : AE_IFREG) | 0644);
        archive_entry_set_symlink(entry, member->is_link ? member->contents : NULL);
        archive_entry_set_size(entry, size);
        g_assert_cmpint(archive_write_header(archive, entry), ==, ARCHIVE_OK);
        g_assert_cmpint(archive_write_data(archive, member->contents, size), ==, size);
        archive_entry_free(entry);
    }
    g_assert_cmpint(archive_write_free(archive), ==, ARCHIVE_OK);
    return path;
}

/* A member that holds the file at `path`. */
static Member member_from(const char *name, const char *path)
{
    Member member = {name};
    g_assert_true(g_file_get_contents(path, (char **)&member.contents, &member.size, NULL));
    g_test_queue_free((gpointer)member.contents);
    return member;
}

static void assert_holds_trace(const char *path)
{
    const TsStore *store = read_path(path);
    g_assert_cmpstr(list_events(store), ==, LISTED);
    g_assert_null(store->warnings[0]);
}

static void test_kinds(void)
{
    static const char *const kinds[][2] = {{"raw", "gzip"}, {"raw", "xz"},   {"raw", "zstd"},  {"raw", "bzip2"},
                                           {"raw", "lz4"},  {"ustar", NULL}, {"gnutar", "xz"}, {"zip", NULL}};
    for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_holds_trace(pack(kinds[i][0], kinds[i][1], (Member[]){{"run/trace", TRACE}, {0}}));

    const Member fastest = member_from("", pack("raw", "bzip2", (Member[]){{"trace", TRACE}, {0}}));
    ((char *)fastest.contents)[strlen("BZh")] = '1';
    assert_holds_trace(ts_test_file("fastest.bz2", fastest.contents, fastest.size));
}

static void test_choice_of_member(void)
{
    assert_holds_trace(pack(
        "zip", NULL, (Member[]){{"README", "Hello\n"}, {"a/trace", TRACE}, {"__MACOSX/._trace", TRACE}, {0}}));
    assert_holds_trace(pack("zip", NULL, (Member[]){{"metadata", "board: 7\n"}, {"trace", TRACE}, {0}}));
    assert_refused(pack("zip", NULL, (Member[]){{"a/one", TRACE}, {"two", TRACE}, {0}}), "“a/one”, “two”");
    assert_refused(pack("zip", NULL, (Member[]){{"a", "Hello\n"}, {"b", "There\n"}, {0}}), "holds no trace");
}

static void test_ctf_tree(void)
{
    static const char *const names[] = {"kernel/metadata", "kernel/channel0_0", "kernel/channel0_1",
                                        "kernel/channel0_2", "kernel/channel0_3"};
    const char *folder = ts_test_fixture("lttng-analyses");
    Member members[G_N_ELEMENTS(names) + 1] = {0};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        members[i] = member_from(names[i], path);
    }
    g_assert_cmpuint(read_path(pack("ustar", "gzip", members))->n_events, ==, 10538);
}

static void test_nothing_escapes(void)
{
    const char *outside = ts_test_folder();
    g_autofree char *absolute = g_build_filename(outside, "trace", NULL);
    g_autofree char *climbing = g_strconcat("../../../../../../../..", absolute, NULL);

    assert_holds_trace(pack("pax", NULL, (Member[]){{absolute, TRACE}, {0}}));
    assert_holds_trace(pack("pax", NULL, (Member[]){{"link", outside, TRUE}, {"link/trace", TRACE}, {0}}));
    assert_refused(pack("pax", NULL, (Member[]){{climbing, TRACE}, {0}}), "leads out of the archive");
    g_assert_false(g_file_test(absolute, G_FILE_TEST_EXISTS));
}

static void test_limits(void)
{
    const char *path = ts_test_file("trace", TRACE, -1);
    for (guint depth = 1; depth <= 5; depth++) {
        assert_holds_trace(path);
        path = pack("zip", NULL, (Member[]){member_from("inner", path), {0}});
    }
    assert_refused(path, "more than 4 times");

    /* The size in a tar header is octal; moving its digits keeps the checksum right. */
    const Member tar = member_from("", pack("ustar", NULL, (Member[]){{"trace", TRACE}, {0}}));
    char *size = (char *)tar.contents + 124;
    size[0] = size[9];
    size[9] = '0';
    assert_refused(ts_test_file("huge.tar", tar.contents, tar.size), "more than 1.0");
}

static void test_cut_short(void)
{
    const char *path = ts_test_fixture("basic-report.txt.xz");
    const Member whole = member_from("", path);
    const TsStore *store = read_path(ts_test_file("cut.xz", whole.contents, whole.size / 2));
    g_assert_cmpuint(store->n_events, >, 20861 / 3);
    g_assert_cmpuint(store->n_events, <, 20861);
    g_assert_nonnull(strstr(store->warnings[0], "unpacking stopped after"));
    assert_refused(ts_test_file("cut.xz", whole.contents, 40), "cannot be unpacked");
}

static void test_other_codings(void)
{
    guint8 deflated[256] = "capturing trace... done\nTRACE:\n";
    const gsize banner = strlen((const char *)deflated);
    uLongf size = sizeof deflated - banner;
    g_assert_cmpint(compress(deflated + banner, &size, (const guint8 *)TRACE, strlen(TRACE)), ==, Z_OK);
    assert_holds_trace(ts_test_file("atrace", deflated, banner + size));
}

static void test_standard_input(void)
{
    g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "../src/timeslice", NULL);
    const char *path = ts_test_fixture("basic-report.txt.xz");
    const Member packed = member_from("", path);
    g_autoptr(GBytes) input = g_bytes_new_static(packed.contents, packed.size);
    g_autoptr(GBytes) output = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL, program, "info",
                         "-", "--json", NULL);
    g_assert_true(g_subprocess_communicate(process, input, NULL, &output, NULL, NULL));
    g_assert_true(g_subprocess_get_successful(process));
    g_assert_nonnull(
        g_strstr_len(g_bytes_get_data(output, NULL), g_bytes_get_size(output), "\"events\": 20861"));
}

static gpointer feed_fifo(gpointer path)
{
    FILE *fifo = fopen(path, "we");
    fputs(TRACE, fifo);
    fclose(fifo);
    return NULL;
}

static void test_fifo(void)
{
    g_autofree char *path = g_build_filename(ts_test_folder(), "fifo", NULL);
    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    GThread *feeder = g_thread_new("feeder", feed_fifo, path);
    assert_holds_trace(path);
    g_thread_join(feeder);
}

/* NULL, with the test skipped, if perf is missing. */
static const TsStore *read_perf_fixture(const char *name)
{
    g_autofree char *perf = g_find_program_in_path("perf");
    const char *path = ts_test_fixture("%s", name);
    if (!perf)
        g_test_skip("perf is not installed");
    return perf ? read_path(path) : NULL;
}

static void test_perf_call_chains(void)
{
    const TsStore *store = read_perf_fixture("perf-callchains.data.xz");
    if (!store)
        return;
    const TsEvent event = ts_store_event(store, 0);
    g_autofree char *stack =
        ts_text_dup(ts_event_text(&event, ts_class_find_field(event.klass, "callstack_kernel")));
    g_assert_true(g_str_has_prefix(stack, "0xffffffffab2ec81a\n0xffffffffab2ee818\n"));
}

static void test_perf(void)
{
    const TsStore *store = read_perf_fixture("perf.data.xz");
    if (!store)
        return;
    g_assert_cmpuint(store->n_events, ==, 6206);
    g_assert_cmpuint(ts_test_count(store, "sched_switch"), ==, 1749);
    g_assert_cmpstr(ts_store_property(store, TS_PROPERTY_FORMAT), ==, "perf");
    g_assert_cmpuint(ts_test_count(store, "sched_stat_wait"), ==, 0);
    ts_assert_has_text(ts_test_enabled(store), "sched_stat_wait");
    g_assert_null(store->warnings[0]);
    assert_refused(ts_test_file("-a $(b);.data", "PERFILE2 and no more", -1), "cannot read it: ");
}

static void test_perf_is_missing(void)
{
    g_autofree char *search_path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", ts_test_folder(), TRUE);
    assert_refused(ts_test_file("perf.data", "PERFILE2", -1), "linux-perf");
    g_setenv("PATH", search_path, TRUE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/packed/perf-is-missing", test_perf_is_missing);
    g_test_add_func("/packed/kinds", test_kinds);
    g_test_add_func("/packed/choice-of-member", test_choice_of_member);
    g_test_add_func("/packed/ctf-tree", test_ctf_tree);
    g_test_add_func("/packed/nothing-escapes", test_nothing_escapes);
    g_test_add_func("/packed/limits", test_limits);
    g_test_add_func("/packed/cut-short", test_cut_short);
    g_test_add_func("/packed/other-codings", test_other_codings);
    g_test_add_func("/packed/standard-input", test_standard_input);
    g_test_add_func("/packed/fifo", test_fifo);
    g_test_add_func("/packed/perf", test_perf);
    g_test_add_func("/packed/perf-call-chains", test_perf_call_chains);
    return g_test_run();
}
