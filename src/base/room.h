/* Where large stretches of memory come from: private memory up to a budget, and then nameless files, whose
 * pages the kernel can write out and drop. */
#pragma once

#include <glib.h>

/* In MiB. It replaces the budget that the machine's memory and `ulimit -d` give. */
#define TS_BUDGET_VARIABLE "TIMESLICE_MEMORY_MIB"

typedef struct {
    guint8 *bytes; /* zeroed */
    gsize size;
    gboolean is_private;
} TsRoom;

/* Never fails: see ts_on_shortage(). */
TsRoom ts_room_take(gsize size);
void ts_room_give_back(TsRoom room);

/* Makes it larger without a copy, if that can be done. It may move. */
gboolean ts_room_extend(TsRoom *room, gsize size);

/* Counts other private memory against the budget. FALSE, and nothing is counted, if it does not fit. */
gboolean ts_budget_spend(gsize size);
void ts_budget_refund(gsize size);

/* Called on the thread that found neither memory nor disk. That thread then goes on in memory that is only
 * lent, so the function has to stop its work. `cause` is a clause for people. */
typedef void (*TsShortageFunc)(const char *cause);

/* Without one, a shortage is printed as an error and ends the program. */
void ts_on_shortage(TsShortageFunc func);
