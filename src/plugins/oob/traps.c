/* The names of the traps that a fault event gives by number. */
#include "analysis.h"

#include <stdlib.h>

/* The processor's own vectors. */
static const char *const x86_traps[] = {
    [0] = N_("Division error"),
    [1] = N_("Debug trap"),
    [3] = N_("Breakpoint"),
    [4] = N_("Overflow"),
    [5] = N_("Bound exceeded"),
    [6] = N_("Undefined instruction"),
    [7] = N_("FPU not available"),
    [8] = N_("Double fault"),
    [10] = N_("Invalid task state segment"),
    [11] = N_("Segment not present"),
    [12] = N_("Stack segment fault"),
    [13] = N_("General protection fault"),
    [14] = N_("Page fault"),
    [16] = N_("Floating-point exception"),
    [17] = N_("Alignment fault"),
    [18] = N_("Machine check"),
    [19] = N_("SIMD exception"),
    [21] = N_("Control protection fault"),
};

/* Dovetail's ARM64_TRAP_*. */
static const char *const arm64_traps[] = {
    N_("Page fault"),
    N_("Alignment fault"),
    N_("External abort"),
    N_("Debug trap"),
    N_("Undefined instruction"),
    N_("Undefined exception"),
    N_("Floating-point exception"),
    N_("SVE access"),
    N_("Branch target fault"),
    N_("SME access"),
};

/* The I-pipe numbers arm64's traps otherwise. Its last kernel was 5.4. */
static gboolean has_dovetail(const char *release)
{
    char *rest;
    const long major = strtol(release, &rest, 10);
    return major > 5 || (major == 5 && *rest == '.' && strtol(rest + 1, NULL, 10) > 4);
}

const char *trap_name(const TsPluginFacts *facts, gint64 trap)
{
    const char *name = NULL;
    if (g_str_equal(facts->machine, "x86_64") || g_pattern_match_simple("i?86", facts->machine))
        name = (guint64)trap < G_N_ELEMENTS(x86_traps) ? x86_traps[trap] : NULL;
    else if (g_str_has_prefix(facts->machine, "aarch64") && has_dovetail(facts->kernel))
        name = (guint64)trap < G_N_ELEMENTS(arm64_traps) ? arm64_traps[trap] : NULL;
    return name ? _(name) : NULL;
}
