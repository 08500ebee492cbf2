/* Fixtures, and files that last as long as a test. */
#pragma once

#include <glib.h>

/* Asserts that `text` holds `part`, and shows both if not. */
#define ts_assert_has_text(text, part) g_assert_cmpstr(ts_test_part_or_whole(text, part), ==, part)

static inline const char *ts_test_part_or_whole(const char *text, const char *part)
{
    return text && strstr(text, part) ? part : text;
}

/* The path of a file under tests/fixtures, by a printf format. It is never freed. */
const char *ts_test_fixture(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What a file holds, unpacked if its name ends in .xz. Freed when the test ends. */
const char *ts_test_contents(const char *path);

/* A new empty folder, removed when the test ends. */
const char *ts_test_folder(void);

/* The same, holding what a .tar.xz fixture holds. */
const char *ts_test_unpack(const char *fixture);

/* Writes `size` bytes (-1: a string) to a new file, removed when the test ends. */
const char *ts_test_file(const char *name, const void *bytes, gssize size);

/* Makes the file look as if it was written an hour ago, and returns `path`. */
const char *ts_test_backdate(const char *path);

/* g_test_run() with an empty cache folder that no other test program shares. */
int ts_test_run_with_own_cache(void);
