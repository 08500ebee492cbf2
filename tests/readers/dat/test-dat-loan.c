/* A trace.dat whose records are read in place, and what happens when it is recorded over. */
#include "dat-builder.h"
#include "oracle.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* More than one chunk, by count and by bytes. */
static const char *write_trace(void)
{
    g_autofree char *long_text = g_strnfill(1500, 'x');
    TsTestDat *dat = ts_test_dat_new((TsTestForm){7, FALSE, 8});
    for (guint cpu = 0; cpu < 2; cpu++)
        for (guint page = 1; page <= 700; page++) {
            ts_test_dat_add_page(dat, cpu, (guint64)page * 1000000);
            for (guint i = 0; i < (cpu ? 2 : 30); i++)
                ts_test_dat_add_event(dat, 10 + cpu, TS_TEST_PROBE, page + i,
                                      i == 1 && page % 9 == 0 ? long_text : "text");
        }
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(dat);
    return ts_test_file("trace.dat", bytes->data, bytes->len);
}

typedef struct {
    const char *path;
    TsStore *copied;
    TsStore *lent;
} Both;

static void read_both(Both *both, gconstpointer data)
{
    both->path = write_trace();
    both->copied = ts_test_read(both->path, NULL);
    both->lent = ts_test_read(ts_test_backdate(both->path), NULL);
    g_assert_null(both->copied->loan);
    g_assert_nonnull(both->lent->loan);
}

static void free_both(Both *both, gconstpointer data)
{
    ts_store_free(both->copied);
    ts_store_free(both->lent);
}

static void cut_short(const char *path)
{
    g_assert_no_errno(truncate(path, 0));
}

static void write_over(const char *path)
{
    const int fd = open(path, O_WRONLY);
    g_assert_cmpint(pwrite(fd, "other bytes", 11, 100000), ==, 11);
    close(fd);
}

typedef struct {
    void (*change)(const char *path);
} Change;

static void test_same_events(Both *both, gconstpointer data)
{
    ts_test_assert_same_events(both->copied, both->lent);
    g_assert_true(ts_loan_check(both->lent->loan, NULL));
    g_assert_cmpuint(g_mapped_file_get_length(both->lent->file), <,
                     g_mapped_file_get_length(both->copied->file));
}

static void test_change_is_found(Both *both, gconstpointer change)
{
    ((const Change *)change)->change(both->path);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < both->lent->n_events; i++) {
        const TsEvent event = ts_store_event(both->lent, i);
        ts_event_append_fields(&event, text);
    }
    g_autoptr(GError) error = NULL;
    g_assert_false(ts_loan_check(both->lent->loan, NULL));
    g_assert_false(ts_loan_end(both->lent->loan, NULL, &error));
    ts_assert_has_text(error->message, "changed while it was being read");
}

static void test_change_after_the_end(Both *both, gconstpointer change)
{
    g_assert_true(ts_loan_end(both->lent->loan, NULL, NULL));
    ((const Change *)change)->change(both->path);
    ts_test_assert_same_events(both->copied, both->lent);
    g_assert_true(ts_loan_check(both->lent->loan, NULL));
}

/* As trace-cmd does it. */
static void test_new_file_takes_the_name(Both *both, gconstpointer data)
{
    g_autofree char *old = g_strconcat(both->path, ".old", NULL);
    g_assert_no_errno(g_rename(both->path, old));
    g_assert_true(g_file_set_contents(both->path, "a new recording", -1, NULL));
    g_assert_no_errno(g_unlink(old));
    g_assert_true(ts_loan_end(both->lent->loan, NULL, NULL));
    ts_test_assert_same_events(both->copied, both->lent);
}

int main(int argc, char **argv)
{
    static const Change cut = {cut_short};
    static const Change written = {write_over};
    g_test_init(&argc, &argv, NULL);
    g_test_add("/dat/loan/same-events", Both, NULL, read_both, test_same_events, free_both);
    g_test_add("/dat/loan/cut-short", Both, &cut, read_both, test_change_is_found, free_both);
    g_test_add("/dat/loan/written-over", Both, &written, read_both, test_change_is_found, free_both);
    g_test_add("/dat/loan/cut-short-later", Both, &cut, read_both, test_change_after_the_end, free_both);
    g_test_add("/dat/loan/written-over-later", Both, &written, read_both, test_change_after_the_end, free_both);
    g_test_add("/dat/loan/renamed", Both, NULL, read_both, test_new_file_takes_the_name, free_both);
    return g_test_run();
}
