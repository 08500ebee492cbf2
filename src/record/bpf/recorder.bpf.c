/* The kernel half of the recorder. Its parts are headers so that clang alone can make one object of them. */
#include "balance.bpf.h"
#include "cgroups.bpf.h"
#include "cpus.bpf.h"
#include "jobs.bpf.h"
#include "locks.bpf.h"
#include "markers.bpf.h"
#include "signals.bpf.h"
#include "tasks.bpf.h"
#include "verdicts.bpf.h"

const char program_license[] SEC("license") = "Dual MIT/GPL";
