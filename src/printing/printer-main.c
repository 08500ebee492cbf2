/* timeslice-printer: runs a trace.dat's print formats for the process at the other end of standard input.
 * The formats are code from the file, so this program is expected to die on some. */
#include "printing/channel.h"

#include <event-parse.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    CPU_SECONDS_PER_REQUEST = 2,
    /* libtraceevent trusts a record to be as long as its format says. */
    SLACK = 4096,
};

typedef struct {
    struct tep_handle *tep;
    GHashTable *events; /* a class's id to its tep_event, or to NULL */
} Formats;

static struct tep_handle *set_up(GVariant *setup)
{
    struct tep_handle *tep = tep_alloc();
    guint32 long_size;
    gboolean is_big_endian;
    const char *kallsyms;
    const char *printk_formats;

    g_variant_get(setup, "(ub^&ay^&ay)", &long_size, &is_big_endian, &kallsyms, &printk_formats);
    tep_set_loglevel(TEP_LOG_NONE);
    tep_set_long_size(tep, long_size);
    tep_set_file_bigendian(tep, is_big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
    tep_parse_kallsyms(tep, kallsyms);
    tep_parse_printk_formats(tep, printk_formats);
    return tep;
}

static const struct tep_event *find_event(Formats *formats, guint id, const char *system, const char *text)
{
    struct tep_event *event = NULL;
    if (!g_hash_table_lookup_extended(formats->events, GUINT_TO_POINTER(id), NULL, (gpointer *)&event)) {
        if (tep_parse_format(formats->tep, &event, text, strlen(text), system) != 0)
            event = NULL;
        g_hash_table_insert(formats->events, GUINT_TO_POINTER(id), event);
    }
    return event;
}

static GVariant *print_record(struct tep_handle *tep, GVariant *bytes, struct trace_seq *text)
{
    const gsize size = g_variant_get_size(bytes);
    g_autofree guint8 *padded = g_malloc0(size + SLACK);
    struct tep_record record = {.data = padded, .size = size};

    g_variant_store(bytes, padded);
    trace_seq_reset(text);
    tep_print_event(tep, text, &record, "%s", TEP_PRINT_INFO);
    trace_seq_terminate(text);
    text->buffer[MIN(text->len, TS_PRINT_MAX_TEXT)] = '\0';
    return g_variant_new_bytestring(g_strchomp(text->buffer));
}

static GVariant *answer(Formats *formats, GVariant *request)
{
    guint32 id;
    const char *system;
    const char *format;
    g_autoptr(GVariant) records = NULL;
    g_variant_get(request, "(u^&ay^&ay@aay)", &id, &system, &format, &records);

    const struct tep_event *event = find_event(formats, id, system, format);
    g_auto(GVariantBuilder) texts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(TS_PRINT_REPLY));
    struct trace_seq text;
    trace_seq_init(&text);
    for (gsize i = 0, n = event ? g_variant_n_children(records) : 0; i < n; i++) {
        g_autoptr(GVariant) record = g_variant_get_child_value(records, i);
        g_variant_builder_add_value(&texts, print_record(formats->tep, record, &text));
    }
    trace_seq_destroy(&text);
    if (event && event->flags & TEP_EVENT_FL_FAILED)
        return g_variant_new(TS_PRINT_REPLY, NULL);
    return g_variant_builder_end(&texts);
}

int main(void)
{
    g_autoptr(GIOStream) channel = ts_print_channel_new(STDIN_FILENO, 0);
    g_autoptr(GVariant) setup = channel ? ts_print_channel_receive(channel, TS_PRINT_SETUP) : NULL;
    if (!setup) {
        g_printerr("This helper is started by timeslice.\n");
        return 2;
    }
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGPROF, SIG_DFL);

    Formats formats = {set_up(setup), g_hash_table_new(NULL, NULL)};
    for (GVariant *request; (request = ts_print_channel_receive(channel, TS_PRINT_REQUEST));) {
        /* Counted in CPU time, so that a busy machine is not taken for a stall. The signal ends the process. */
        const struct itimerval limit = {.it_value = {CPU_SECONDS_PER_REQUEST}};
        setitimer(ITIMER_PROF, &limit, NULL);
        ts_print_channel_send(channel, answer(&formats, request));
        g_variant_unref(request);
    }
    g_hash_table_unref(formats.events);
    tep_free(formats.tep);
    return EXIT_SUCCESS;
}
