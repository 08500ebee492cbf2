#include "analyses/waits/stack-names.h"

#include "base/error.h"
#include "query/needs.h"

#include <glib/gi18n-lib.h>

typedef struct {
    char **functions;
    guint n_functions;
    TsCell *cells;
    TsWakerKind waker_kind;
} NamedStack;

struct TsStackNames {
    const TsStacks *stacks; /* NULL with --no-stacks */
    const TsSymbols *symbols;
    TsSymbols *given_symbols;
    guint32 *numbers; /* for each of the layer's stacks: 0 until it is named, then its number plus one */
    TsLabels *texts;
    GArray *named;
    gboolean has_bare_address;
};

static TsSymbols *read_symbols(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    g_autoptr(TsSymbols) symbols = ts_symbols_new((TsText){text, length});
    if (ts_symbols_count(symbols) > 0)
        return g_steal_pointer(&symbols);
    g_autofree char *name = g_filename_display_name(path);
    ts_fail(error, TS_ERROR_INPUT, _("%s holds no addresses; save /proc/kallsyms as root, as plain text"),
            name);
    return NULL;
}

static void clear_named_stack(gpointer data)
{
    NamedStack *stack = data;
    g_strfreev(stack->functions);
    g_free(stack->cells);
}

TsStackNames *ts_stack_names_new(TsTrace *trace, const TsQuery *query, GCancellable *cancellable,
                                 GError **error)
{
    g_autoptr(TsStackNames) names = g_new0(TsStackNames, 1);
    names->texts = ts_labels_new();
    names->named = TS_ARRAY_OF(NamedStack);
    g_array_set_clear_func(names->named, clear_named_stack);
    if (ts_options_get(query->options, "no-stacks", NULL))
        return g_steal_pointer(&names);

    const char *path = ts_options_get(query->options, "kallsyms", "");
    names->given_symbols = *path ? read_symbols(path, error) : NULL;
    if (*path && !names->given_symbols)
        return NULL;
    names->stacks = ts_stacks(trace, cancellable);
    if (!names->stacks)
        return NULL;
    if (ts_stacks_count(names->stacks) > 0)
        names->symbols = names->given_symbols ? names->given_symbols : ts_trace_symbols(trace);
    names->numbers = g_new0(guint32, ts_stacks_count(names->stacks));
    return g_steal_pointer(&names);
}

void ts_stack_names_free(TsStackNames *names)
{
    g_clear_pointer(&names->given_symbols, ts_symbols_free);
    ts_labels_free(names->texts);
    g_array_unref(names->named);
    g_free(names->numbers);
    g_free(names);
}

static void add_named_stack(TsStackNames *names, char **functions)
{
    NamedStack stack = {functions, g_strv_length(functions)};
    stack.waker_kind = ts_waker_kind_of_stack((const char *const *)functions);
    stack.cells = g_new(TsCell, stack.n_functions);
    for (guint i = 0; i < stack.n_functions; i++)
        stack.cells[i] = ts_cell_text(stack.functions[i]);
    names->has_bare_address |= stack.n_functions > 0 && stack.waker_kind == TS_WAKER_UNKNOWN;
    g_array_append_val(names->named, stack);
}

static guint32 number_of(TsStackNames *names, guint32 stack)
{
    if (stack == TS_NO_STACK)
        return TS_NO_STACK;
    if (names->numbers[stack] == 0) {
        g_auto(GStrv) functions = ts_stacks_functions(names->stacks, stack, names->symbols);
        g_autofree char *text = g_strjoinv("\n", functions);
        names->numbers[stack] = ts_labels_add(names->texts, ts_text_of(text)) + 1;
        if (names->numbers[stack] > names->named->len)
            add_named_stack(names, g_steal_pointer(&functions));
    }
    const guint32 number = names->numbers[stack] - 1;
    return g_array_index(names->named, NamedStack, number).n_functions > 0 ? number : TS_NO_STACK;
}

guint32 ts_stack_names_of_event(TsStackNames *names, guint32 event)
{
    return names->stacks ? number_of(names, ts_stacks_of_event(names->stacks, event)) : TS_NO_STACK;
}

guint32 ts_stack_names_of_switch_out(TsStackNames *names, gint32 tid, gint64 time)
{
    return names->stacks ? number_of(names, ts_stacks_of_switch_out(names->stacks, tid, time)) : TS_NO_STACK;
}

TsCell ts_stack_names_list(const TsStackNames *names, guint32 number)
{
    if (number == TS_NO_STACK)
        return ts_cell_null();
    const NamedStack *stack = &g_array_index(names->named, NamedStack, number);
    return ts_cell_list(stack->cells, stack->n_functions);
}

TsWakerKind ts_stack_names_waker_kind(const TsStackNames *names, guint32 number)
{
    return number == TS_NO_STACK ? TS_WAKER_UNKNOWN
                                 : g_array_index(names->named, NamedStack, number).waker_kind;
}

static gboolean is_schedulers_own(const char *function)
{
    static const char *const prefixes[] = {"__schedule",     "schedule",         "io_schedule", "__switch_to",
                                           "try_to_wake_up", "wake_up_",         "__wake_up",   "ttwu_",
                                           "default_wake_",  "autoremove_wake_", "swake_up",    "0x"};
    for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (g_str_has_prefix(function, prefixes[i]))
            return TRUE;
    }
    return FALSE;
}

TsCell ts_stack_names_caller(const TsStackNames *names, guint32 number)
{
    const TsCell list = ts_stack_names_list(names, number);
    for (guint i = 0; i < list.n_items; i++) {
        if (!is_schedulers_own(list.items[i].text))
            return list.items[i];
    }
    return ts_cell_null();
}

void ts_stack_names_add_notes(const TsStackNames *names, TsTable *table)
{
    if (names->stacks && ts_stacks_count(names->stacks) == 0) {
        g_autofree char *command = ts_need_command(ts_table_trace(table), &ts_need_stacks);
        ts_table_add_note(table, _("The trace has no kernel stacks. To record them: %s"), command);
    } else if (names->has_bare_address && !names->given_symbols) {
        ts_table_add_note(table, _("Stacks are bare addresses. To name them, give the traced machine’s "
                                   "/proc/kallsyms from the same boot with --kallsyms."));
    }
}
