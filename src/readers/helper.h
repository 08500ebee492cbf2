#pragma once

/* `timeslice-reader FOLDER --choices` prints the traces to choose from, each path ended by a NUL. */
#define TS_LIST_CHOICES_ARGUMENT "--choices"
