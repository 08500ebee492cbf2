/* Kernel addresses to names, from text in the form of /proc/kallsyms. */
#pragma once

#include "base/text.h"

typedef struct TsSymbols TsSymbols;

/* Copies what it needs. Lines of another form are passed over. */
TsSymbols *ts_symbols_new(TsText kallsyms);
void ts_symbols_free(TsSymbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsSymbols, ts_symbols_free)

guint ts_symbols_count(const TsSymbols *symbols);

/* The symbol that holds `address`, or NULL. */
const char *ts_symbols_find(const TsSymbols *symbols, guint64 address);

/* Appends that symbol, or else the address. */
void ts_symbols_append(const TsSymbols *symbols, guint64 address, GString *out);
