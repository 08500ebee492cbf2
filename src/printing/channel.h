/* What the printer and its helper say to each other over a socket: one setup, then requests and replies in
 * turn. */
#pragma once

#include <gio/gio.h>

#define TS_PRINT_SETUP "(ubayay)"     /* size of a long, whether big-endian, kallsyms, printk formats */
#define TS_PRINT_REQUEST "(uayayaay)" /* a class's id, system and format text; records of that class */
#define TS_PRINT_REPLY "aay"          /* a text for each record, or none at all if the format is unusable */

enum {
    TS_PRINT_MAX_RECORDS = 512, /* in a request */
    TS_PRINT_MAX_TEXT = 64 << 10,
};

/* Takes over `fd`. A wait longer than `timeout_s` fails, unless that is 0. NULL if `fd` is no socket. */
GIOStream *ts_print_channel_new(int fd, guint timeout_s);

/* Consumes a floating `message`. */
gboolean ts_print_channel_send(GIOStream *channel, GVariant *message);

/* NULL if the other side is gone or silent. */
GVariant *ts_print_channel_receive(GIOStream *channel, const char *type);
