#pragma once

#include <glib.h>

/* Encodes protobuf from field numbers alone, so that tests do not rest on our own schema:
 *   1:5 a number    2'text' bytes    3{ 1:5 } a message    4[1 2 3] packed numbers
 *   5z{ } a message compressed with zlib    6s{ } with zstd
 * Freed when the test ends. */
const GString *ts_test_encode(const char *notation);
