/* The kernel half of the recorder. Its parts are headers so that clang alone can make one object of them. */
#include "balance.h"
#include "cpus.h"
#include "signals.h"
#include "tasks.h"

const char program_license[] SEC("license") = "Dual MIT/GPL";
