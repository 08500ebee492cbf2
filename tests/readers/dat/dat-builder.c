#include "dat-builder.h"

#include "readers/dat/container.h"
#include "support/files.h"

#include <zlib.h>

enum {
    N_CPUS = 2,
    MAX_SHORT_RECORD = 28 * 4,
    LOCATOR_OFFSET = 16,
    TEXT_OFFSET = 20,
};

static void free_dat(gpointer data)
{
    TsTestDat *dat = data;
    g_byte_array_unref(dat->options);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
        g_byte_array_unref(dat->pages[cpu]);
    g_free(dat);
}

TsTestDat *ts_test_dat_new(TsTestForm form)
{
    const TsTestDat empty = {
        .form = form,
        .custom_format = "\"\"",
        .printk_formats = "",
        .declared_cpus = N_CPUS,
        .options = g_byte_array_new(),
        .pages = {g_byte_array_new(), g_byte_array_new()},
    };
    TsTestDat *dat = g_memdup2(&empty, sizeof empty);
    g_test_queue_destroy(free_dat, dat);
    return dat;
}

static void store(const TsTestDat *dat, guint8 *at, guint64 value, guint size)
{
    for (guint i = 0; i < size; i++)
        at[dat->form.is_big_endian ? size - 1 - i : i] = value >> 8 * i;
}

void ts_test_dat_put(const TsTestDat *dat, GByteArray *out, guint64 value, guint size)
{
    g_byte_array_set_size(out, out->len + size);
    store(dat, out->data + out->len - size, value, size);
}

static void put_string(GByteArray *out, const char *string)
{
    g_byte_array_append(out, (const guint8 *)string, strlen(string) + 1);
}

static void put_counted(const TsTestDat *dat, GByteArray *out, const char *text, guint size)
{
    ts_test_dat_put(dat, out, strlen(text), size);
    g_byte_array_append(out, (const guint8 *)text, strlen(text));
}

static void put_option(const TsTestDat *dat, GByteArray *out, guint id, const void *bytes, gsize size)
{
    ts_test_dat_put(dat, out, id, 2);
    ts_test_dat_put(dat, out, size, 4);
    g_byte_array_append(out, bytes, size);
}

void ts_test_dat_add_option(TsTestDat *dat, guint id, const void *bytes, gsize size)
{
    put_option(dat, dat->options, id, bytes, size);
}

static void pad_to_page(GByteArray *out)
{
    while (out->len % TS_TEST_PAGE_SIZE)
        g_byte_array_append(out, (const guint8 *)"", 1);
}

/* Takes `size` more bytes of the page. */
static guint8 *reserve(TsTestDat *dat, guint size)
{
    const guint start = sizeof(guint64) + dat->form.long_size + dat->used;
    g_assert_cmpuint(start + size + dat->form.long_size, <=, TS_TEST_PAGE_SIZE);
    dat->used += size;
    store(dat, dat->page + sizeof(guint64), dat->used | dat->flags, dat->form.long_size);
    return dat->page + start;
}

void ts_test_dat_add_page(TsTestDat *dat, guint cpu, guint64 time)
{
    GByteArray *pages = dat->pages[cpu];
    ts_test_dat_put(dat, pages, time, sizeof time);
    pad_to_page(pages);
    dat->page = pages->data + pages->len - TS_TEST_PAGE_SIZE;
    dat->used = dat->flags = 0;
}

static void add_head(TsTestDat *dat, guint type, guint32 delta)
{
    store(dat, reserve(dat, 4), dat->form.is_big_endian ? type << 27 | delta : delta << 5 | type, 4);
}

void ts_test_dat_add_entry(TsTestDat *dat, guint type, guint32 delta, guint32 word, guint extra)
{
    add_head(dat, type, delta);
    store(dat, reserve(dat, 4 + extra), word, 4);
}

/* Returns the record, whose common fields are filled in. */
static guint8 *add_record(TsTestDat *dat, guint32 delta, guint16 type, guint least_size)
{
    const guint size = (least_size + 3) / 4 * 4;

    if (size > MAX_SHORT_RECORD)
        ts_test_dat_add_entry(dat, 0, delta, size + 4, 0);
    else
        add_head(dat, size / 4, delta);
    guint8 *record = reserve(dat, size);
    store(dat, record, type, 2);
    store(dat, record + offsetof(TsRecordHeader, pid), TS_TEST_PID, 4);
    return record;
}

void ts_test_dat_add_event(TsTestDat *dat, guint32 delta, guint16 type, gint64 value, const char *text)
{
    const guint text_size = strlen(text) + 1;
    guint8 *record = add_record(dat, delta, type, TEXT_OFFSET + text_size);

    store(dat, record + sizeof(TsRecordHeader), value, dat->form.long_size);
    store(dat, record + LOCATOR_OFFSET, text_size << 16 | TEXT_OFFSET, 4);
    memcpy(record + TEXT_OFFSET, text, text_size);
}

void ts_test_dat_add_own_event(TsTestDat *dat, guint32 delta, const void *fields, guint size)
{
    guint8 *record = add_record(dat, delta, TS_TEST_OWN, sizeof(TsRecordHeader) + size);
    memcpy(record + sizeof(TsRecordHeader), fields, size);
}

void ts_test_dat_mark_loss(TsTestDat *dat, guint count)
{
    dat->flags = 1U << 31 | (count ? 1U << 30 : 0);
    store(dat, reserve(dat, 0), count, dat->form.long_size);
}

static void put_event_format(const TsTestDat *dat, GByteArray *out, guint id, const TsTestEventFormat *format)
{
    g_autofree char *text =
        g_strdup_printf("name: %s\nID: %u\nformat:\n"
                        "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                        "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                        "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
                        "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
                        "%s\nprint fmt: %s\n",
                        format->name, id, format->fields, format->print_format);
    put_counted(dat, out, text, 8);
}

static void put_format(const TsTestDat *dat, GByteArray *out, const char *name, guint id, const char *print)
{
    const gboolean is_stack = id == TS_TEST_STACK;
    g_autofree char *fields =
        g_strdup_printf("\tfield:%s;\toffset:8;\tsize:%u;\tsigned:1;\n"
                        "\tfield:%s;\toffset:%u;\tsize:%u;\tsigned:0;\n",
                        is_stack ? "int size" : "long value", is_stack ? 4 : dat->form.long_size,
                        is_stack ? "unsigned long caller[8]" : "__data_loc char[] text", LOCATOR_OFFSET,
                        is_stack ? 8 * dat->form.long_size : 4);
    put_event_format(dat, out, id, &(TsTestEventFormat){name, fields, print});
}

static void put_part(const TsTestDat *dat, GByteArray *out, TsDatId id)
{
    const guint long_size = dat->form.long_size;
    g_autofree char *page = g_strdup_printf("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                            "\tfield: local_t commit;\toffset:8;\tsize:%u;\tsigned:1;\n"
                                            "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                            "\tfield: char data;\toffset:%u;\tsize:%u;\tsigned:1;\n",
                                            long_size, 8 + long_size, TS_TEST_PAGE_SIZE - 8 - long_size);
    if (id == TS_DAT_HEADER_INFO) {
        put_string(out, "header_page");
        put_counted(dat, out, page, 8);
        put_string(out, "header_event");
        put_counted(dat, out, "# compressed entry header\n", 8);
    } else if (id == TS_DAT_FTRACE_EVENTS) {
        ts_test_dat_put(dat, out, dat->own_event ? 2 : 1, 4);
        put_format(dat, out, "kernel_stack", TS_TEST_STACK, "\"\"");
        if (dat->own_event)
            put_event_format(dat, out, TS_TEST_OWN, dat->own_event);
    } else if (id == TS_DAT_EVENT_FORMATS) {
        ts_test_dat_put(dat, out, 1, 4);
        put_string(out, "test");
        ts_test_dat_put(dat, out, 2, 4);
        put_format(dat, out, "probe", TS_TEST_PROBE, "\"%s is %ld\", __get_str(text), REC->value");
        put_format(dat, out, "custom", TS_TEST_CUSTOM, dat->custom_format);
    } else if (id == TS_DAT_PRINTK) {
        put_counted(dat, out, dat->printk_formats, 4);
    } else if (id == TS_DAT_CMDLINES) {
        put_counted(dat, out, "77 worker\n", 8);
    } else {
        ts_test_dat_put(dat, out, 0, 4);
    }
}

static void put_version_6(const TsTestDat *dat, GByteArray *out)
{
    for (TsDatId id = TS_DAT_HEADER_INFO; id <= TS_DAT_CMDLINES; id++)
        put_part(dat, out, id);
    ts_test_dat_put(dat, out, dat->declared_cpus, 4);
    put_string(out, "options  ");
    g_byte_array_append(out, dat->options->data, dat->options->len);
    ts_test_dat_put(dat, out, TS_DAT_OPTIONS, 2);
    put_string(out, "flyrecord");
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        ts_test_dat_put(dat, out, TS_TEST_PAGE_SIZE + (cpu ? dat->pages[0]->len : 0), 8);
        ts_test_dat_put(dat, out, dat->pages[cpu]->len, 8);
    }
    pad_to_page(out);
    for (guint cpu = 0; cpu < N_CPUS; cpu++)
        g_byte_array_append(out, dat->pages[cpu]->data, dat->pages[cpu]->len);
}

static void put_block(const TsTestDat *dat, GByteArray *out, const guint8 *bytes, gsize size, gboolean packs)
{
    uLongf packed_size = compressBound(size);
    g_autofree guint8 *packed = g_malloc(packed_size);

    if (packs) {
        g_assert_cmpint(compress(packed, &packed_size, bytes, size), ==, Z_OK);
        ts_test_dat_put(dat, out, packed_size, 4);
        ts_test_dat_put(dat, out, size, 4);
    }
    g_byte_array_append(out, packs ? packed : bytes, packs ? packed_size : size);
}

/* Returns where the section begins. */
static guint begin_section(const TsTestDat *dat, GByteArray *out, TsDatId id, gboolean is_packed)
{
    const guint start = out->len;
    ts_test_dat_put(dat, out, id, 2);
    ts_test_dat_put(dat, out, is_packed, 2);
    ts_test_dat_put(dat, out, 0, 4);
    ts_test_dat_put(dat, out, 0, 8);
    return start;
}

static void end_section(const TsTestDat *dat, GByteArray *out, guint start)
{
    store(dat, out->data + start + 8, out->len - start - 16, 8);
}

static void put_number_option(const TsTestDat *dat, GByteArray *options, TsDatId id, guint64 number, guint size)
{
    guint8 bytes[8];
    store(dat, bytes, number, size);
    put_option(dat, options, id, bytes, size);
}

static void put_buffer(const TsTestDat *dat, GByteArray *out, GByteArray *options)
{
    const gboolean packs = dat->form.uses_zlib;
    const guint section = begin_section(dat, out, TS_DAT_BUFFER, packs);
    g_autoptr(GByteArray) table = g_byte_array_new();

    ts_test_dat_put(dat, table, section, 8);
    put_string(table, "");
    put_string(table, "local");
    ts_test_dat_put(dat, table, TS_TEST_PAGE_SIZE, 4);
    ts_test_dat_put(dat, table, N_CPUS, 4);
    for (guint cpu = 0; cpu < N_CPUS; cpu++) {
        pad_to_page(out);
        ts_test_dat_put(dat, table, cpu, 4);
        ts_test_dat_put(dat, table, out->len, 8);
        if (packs)
            ts_test_dat_put(dat, out, dat->pages[cpu]->len / TS_TEST_PAGE_SIZE, 4);
        const guint start = out->len;
        for (guint at = 0; at < dat->pages[cpu]->len; at += TS_TEST_PAGE_SIZE)
            put_block(dat, out, dat->pages[cpu]->data + at, TS_TEST_PAGE_SIZE, packs);
        ts_test_dat_put(dat, table, out->len - start, 8);
    }
    end_section(dat, out, section);
    put_option(dat, options, TS_DAT_BUFFER, table->data, table->len);
}

static void put_version_7(const TsTestDat *dat, GByteArray *out)
{
    g_autoptr(GByteArray) options =
        g_byte_array_append(g_byte_array_new(), dat->options->data, dat->options->len);

    put_string(out, dat->form.uses_zlib ? "zlib" : "none");
    put_string(out, "");
    const guint link = out->len;
    ts_test_dat_put(dat, out, 0, 8);
    for (TsDatId id = TS_DAT_HEADER_INFO; id <= TS_DAT_CMDLINES; id++) {
        g_autoptr(GByteArray) part = g_byte_array_new();
        const guint section = begin_section(dat, out, id, dat->form.uses_zlib);
        put_part(dat, part, id);
        put_block(dat, out, part->data, part->len, dat->form.uses_zlib);
        end_section(dat, out, section);
        put_number_option(dat, options, id, section, 8);
    }
    put_number_option(dat, options, TS_DAT_CPU_COUNT, dat->declared_cpus, 4);
    put_buffer(dat, out, options);
    put_number_option(dat, options, TS_DAT_OPTIONS, 0, 8);

    const guint section = begin_section(dat, out, TS_DAT_OPTIONS, FALSE);
    g_byte_array_append(out, options->data, options->len);
    end_section(dat, out, section);
    store(dat, out->data + link, section, 8);
}

GByteArray *ts_test_dat_bytes(const TsTestDat *dat)
{
    GByteArray *out = g_byte_array_new();

    put_string(out, dat->form.version == 6 ? TS_DAT_MAGIC "6" : TS_DAT_MAGIC "7");
    ts_test_dat_put(dat, out, dat->form.is_big_endian, 1);
    ts_test_dat_put(dat, out, dat->form.long_size, 1);
    ts_test_dat_put(dat, out, TS_TEST_PAGE_SIZE, 4);
    (dat->form.version == 6 ? put_version_6 : put_version_7)(dat, out);
    return out;
}

const char *ts_test_dat_write(const TsTestDat *dat)
{
    g_autoptr(GByteArray) bytes = ts_test_dat_bytes(dat);
    return ts_test_file("trace.dat", bytes->data, bytes->len);
}
