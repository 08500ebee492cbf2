/* Writes small trace.dat files of two CPUs, in forms of which there is no recording at hand. */
#pragma once

#include <glib.h>

enum {
    TS_TEST_PAGE_SIZE = 4096,
    TS_TEST_PID = 77, /* named "worker" */
    /* Each has a long, `value`, and a string, `text`. */
    TS_TEST_PROBE = 100,
    TS_TEST_CUSTOM = 101,
    /* The same bytes, as a depth and callers. */
    TS_TEST_STACK = 4,
    /* As `own_event` describes it. */
    TS_TEST_OWN = 6,
};

typedef struct {
    guint version;
    gboolean is_big_endian;
    guint long_size;
    gboolean uses_zlib;
} TsTestForm;

typedef struct {
    const char *name;
    const char *fields; /* a TS_TEST_FIELD() for each but the common ones */
    const char *print_format;
} TsTestEventFormat;

#define TS_TEST_FIELD(declaration, offset, size) \
    "\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:0;\n"

typedef struct {
    TsTestForm form;
    const char *custom_format;          /* the print format of TS_TEST_CUSTOM */
    const TsTestEventFormat *own_event; /* may be NULL */
    const char *printk_formats;
    guint32 declared_cpus;
    GByteArray *options;
    GByteArray *pages[2];
    guint8 *page; /* the one being filled */
    guint32 used;
    guint32 flags;
} TsTestDat;

/* Freed when the test ends. */
TsTestDat *ts_test_dat_new(TsTestForm form);

/* Appends a number in the file's byte order. */
void ts_test_dat_put(const TsTestDat *dat, GByteArray *out, guint64 value, guint size);
void ts_test_dat_add_option(TsTestDat *dat, guint id, const void *bytes, gsize size);

void ts_test_dat_add_page(TsTestDat *dat, guint cpu, guint64 time);
void ts_test_dat_add_event(TsTestDat *dat, guint32 delta, guint16 type, gint64 value, const char *text);

/* A TS_TEST_OWN event, with these bytes after the common fields. */
void ts_test_dat_add_own_event(TsTestDat *dat, guint32 delta, const void *fields, guint size);

/* A ring-buffer entry of two words, followed by `extra` bytes. */
void ts_test_dat_add_entry(TsTestDat *dat, guint type, guint32 delta, guint32 word, guint extra);

/* Call after the page's last event. A count of 0 is not stored. */
void ts_test_dat_mark_loss(TsTestDat *dat, guint count);

GByteArray *ts_test_dat_bytes(const TsTestDat *dat);

/* The file is removed when the test ends. */
const char *ts_test_dat_write(const TsTestDat *dat);
