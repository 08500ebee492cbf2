#include "printing/printer.h"

#include "base/ordering.h"
#include "base/paths.h"
#include "printing/channel.h"
#include "printing/ftrace-formats.h"
#include "store/symbols.h"

#include <sys/socket.h>

enum {
    TIMEOUT_S = 30, /* the helper ends itself much sooner if it spins */
    MAX_STARTS = 16,
};

struct TsPrinter {
    const TsStore *store;
    GMutex lock;
    TsSymbols *symbols;    /* once a stack has been printed */
    gboolean *is_unusable; /* for each class: its format failed */
    GSubprocess *helper;
    GIOStream *channel;
    guint n_starts;
};

static TsPrintOverride override;

void ts_printer_set_override(TsPrintOverride print)
{
    override = print;
}

TsPrinter *ts_printer_new(const TsStore *store)
{
    TsPrinter *printer = TS_NEW(TsPrinter, .store = store, .is_unusable = g_new0(gboolean, store->n_classes));
    g_mutex_init(&printer->lock);
    return printer;
}

static void stop_helper(TsPrinter *printer)
{
    if (printer->helper)
        g_subprocess_force_exit(printer->helper);
    g_clear_object(&printer->helper);
    g_clear_object(&printer->channel);
}

void ts_printer_free(TsPrinter *printer)
{
    stop_helper(printer);
    g_clear_pointer(&printer->symbols, ts_symbols_free);
    g_mutex_clear(&printer->lock);
    g_free(printer->is_unusable);
    g_free(printer);
}

static gboolean send_setup(TsPrinter *printer, const TsClass *klass)
{
    const TsText symbols = ts_store_blob(printer->store, TS_BLOB_KALLSYMS);
    const TsText formats = ts_store_blob(printer->store, TS_BLOB_PRINTK_FORMATS);
    g_autofree char *symbols_string = g_strndup(symbols.bytes, symbols.length);
    g_autofree char *formats_string = g_strndup(formats.bytes, formats.length);
    const guint32 long_size = g_strcmp0(ts_store_property(printer->store, TS_PROPERTY_LONG_SIZE), "4") ? 8 : 4;

    return ts_print_channel_send(printer->channel, g_variant_new("(ub^ay^ay)", long_size,
                                                                 (klass->flags & TS_CLASS_BIG_ENDIAN) != 0,
                                                                 symbols_string, formats_string));
}

static gboolean start_helper(TsPrinter *printer, const TsClass *klass)
{
    int ends[2];
    if (printer->n_starts == MAX_STARTS || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FALSE;
    printer->n_starts++;
    printer->channel = ts_print_channel_new(ends[0], TIMEOUT_S);

    g_autofree char *path = ts_private_path("timeslice-printer");
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[1]);
    printer->helper = g_subprocess_launcher_spawn(launcher, NULL, path, NULL);
    g_subprocess_launcher_close(launcher);
    return printer->channel && printer->helper && send_setup(printer, klass);
}

static GVariant *new_request(const TsEventToPrint *wanted, guint n_wanted)
{
    const TsClass *klass = wanted->event.klass;
    GVariantBuilder records;

    g_variant_builder_init(&records, G_VARIANT_TYPE("aay"));
    for (guint i = 0; i < n_wanted; i++)
        g_variant_builder_add_value(
            &records,
            g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, wanted[i].event.record, wanted[i].event.size, 1));
    return g_variant_new("(u^ay^ayaay)", klass->id, klass->system, klass->print_format, &records);
}

/* A request holds one class, so that a failure is laid to that class and the others are still printed. */
static gboolean print_in_helper(TsPrinter *printer, const TsEventToPrint *wanted, guint n_wanted)
{
    g_autoptr(GVariant) reply = NULL;

    if ((printer->helper || start_helper(printer, wanted->event.klass)) &&
        ts_print_channel_send(printer->channel, new_request(wanted, n_wanted)))
        reply = ts_print_channel_receive(printer->channel, TS_PRINT_REPLY);
    if (!reply)
        stop_helper(printer);
    if (!reply || g_variant_n_children(reply) != n_wanted)
        return FALSE;
    for (guint i = 0; i < n_wanted; i++)
        g_variant_get_child(reply, i, "^ay", wanted[i].text);
    return TRUE;
}

/* A stack's own format prints eight callers, however many it has. */
static char *print_stack(TsPrinter *printer, const TsEvent *event, const TsField *callers)
{
    const guint64 end_mark = callers->element_size == sizeof(guint32) ? G_MAXUINT32 : G_MAXUINT64;
    GString *text = g_string_new("");

    if (!printer->symbols)
        printer->symbols = ts_symbols_new(ts_store_blob(printer->store, TS_BLOB_KALLSYMS));
    for (guint i = 0, n = ts_event_array_length(event, callers); i < n; i++) {
        const guint64 address = ts_event_array_at(event, callers, i);
        if (address == 0 || address == end_mark)
            break;
        g_string_append(text, i ? "\n=> " : "=> ");
        ts_symbols_append(printer->symbols, address, text);
    }
    return g_string_free(text, FALSE);
}

static char *print_fields(const TsEvent *event, const TsField *as_printed)
{
    const TsText printed = ts_event_text(event, as_printed);
    GString *text = g_string_new_len(printed.bytes, printed.length);
    if (printed.length == 0)
        ts_event_append_fields(event, text);
    return g_string_free(text, FALSE);
}

static void print_class(TsPrinter *printer, const TsEventToPrint *wanted, guint n_wanted)
{
    const TsClass *klass = wanted->event.klass;
    const TsField *callers = ts_class_find_field(klass, "caller");
    const TsField *as_printed = ts_class_find_field(klass, "_text");
    const gboolean is_stack = callers && callers->type == TS_FIELD_ARRAY &&
                              ts_spellings_contain("kernel_stack|user_stack", klass->name);
    const gboolean is_overridden = override && override(wanted, n_wanted);

    if (!is_overridden && !is_stack && *klass->print_format && !printer->is_unusable[klass->id]) {
        if (print_in_helper(printer, wanted, n_wanted))
            return;
        printer->is_unusable[klass->id] = TRUE;
    }
    for (guint i = 0; i < n_wanted; i++)
        if (!*wanted[i].text)
            *wanted[i].text = is_stack ? print_stack(printer, &wanted[i].event, callers)
                                       : print_fields(&wanted[i].event, as_printed);
}

TS_DEFINE_ORDER(compare_classes, TsEventToPrint, TS_COMPARE(a->event.klass->id, b->event.klass->id))

GStrv ts_printer_print(TsPrinter *printer, const guint *indices, guint n_indices)
{
    GStrv texts = g_new0(char *, (gsize)n_indices + 1);
    g_autofree TsEventToPrint *wanted = g_new(TsEventToPrint, (gsize)n_indices + 1);

    for (guint i = 0; i < n_indices; i++)
        wanted[i] = (TsEventToPrint){ts_store_event(printer->store, indices[i]), &texts[i]};
    qsort(wanted, n_indices, sizeof *wanted, compare_classes);

    g_mutex_lock(&printer->lock);
    for (guint first = 0, end = 0; first < n_indices; first = end) {
        while (end < n_indices && end - first < TS_PRINT_MAX_RECORDS &&
               wanted[end].event.klass == wanted[first].event.klass)
            end++;
        print_class(printer, wanted + first, end - first);
    }
    g_mutex_unlock(&printer->lock);
    return texts;
}
