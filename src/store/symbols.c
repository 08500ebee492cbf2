#include "store/symbols.h"

#include "base/containers.h"
#include "base/ordering.h"

/* No function is this long: an address further from a symbol lies in a gap of the table. */
#define MAX_SYMBOL_SIZE (1 << 20)

typedef struct {
    guint64 address;
    const char *name;
} Symbol;

struct TsSymbols {
    char *text;
    GArray *sorted;
};

TS_DEFINE_ORDER(compare_symbols, Symbol, TS_COMPARE(a->address, b->address))

TsSymbols *ts_symbols_new(TsText kallsyms)
{
    TsSymbols *symbols = TS_NEW(TsSymbols, .text = ts_text_dup(kallsyms), .sorted = TS_ARRAY_OF(Symbol));

    char *lines = NULL;
    for (char *line = strtok_r(symbols->text, "\r\n", &lines); line; line = strtok_r(NULL, "\r\n", &lines)) {
        char *rest;
        char *words = NULL;
        Symbol symbol = {g_ascii_strtoull(line, &rest, 16), NULL};
        const char *type = strtok_r(rest, " \t", &words);
        symbol.name = type ? strtok_r(NULL, " \t", &words) : NULL;
        /* An unprivileged reader of kallsyms gets zeros; "$x" and "$d" are ARM's section marks. */
        if (symbol.address && symbol.name && symbol.name[0] != '$')
            g_array_append_val(symbols->sorted, symbol);
    }
    g_array_sort(symbols->sorted, compare_symbols);
    return symbols;
}

void ts_symbols_free(TsSymbols *symbols)
{
    g_free(symbols->text);
    g_array_unref(symbols->sorted);
    g_free(symbols);
}

guint ts_symbols_count(const TsSymbols *symbols)
{
    return symbols->sorted->len;
}

const char *ts_symbols_find(const TsSymbols *symbols, guint64 address)
{
    const Symbol *sorted = (const Symbol *)symbols->sorted->data;
    const guint next = TS_BISECT(i, 0, symbols->sorted->len, sorted[i].address <= address);
    return next > 0 && address - sorted[next - 1].address <= MAX_SYMBOL_SIZE ? sorted[next - 1].name : NULL;
}

void ts_symbols_append(const TsSymbols *symbols, guint64 address, GString *out)
{
    const char *name = ts_symbols_find(symbols, address);
    if (name)
        g_string_append(out, name);
    else
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", address);
}
