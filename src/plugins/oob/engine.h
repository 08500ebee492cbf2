/* What the engine's two stages, the schedule and the analysis, share. */
#pragma once

#include "oob-dialect.h"

/* A rule for the dialect's events of one meaning. A list ends with a zeroed entry. */
typedef struct {
    Meaning meaning;
    void (*handle)(void *state, const TsPluginEvent *event);
} Rule;

/* engine.c */
/* FALSE if the dialect has no such events. */
gboolean translate_rule(const Rule *rule, TsPluginRule *translated);
gboolean has_events(TsPluginTrace *trace, Meaning meaning);

/* identities.c */
Identities *identities_new(TsPluginTrace *trace);
void identities_free(Identities *identities);

/* oob-schedule.c */
void schedule_translate_rules(void);

static inline guint waiting_states(void)
{
    return dialect.states.pending | dialect.states.delayed;
}

static inline guint blocking_states(void)
{
    return waiting_states() | dialect.states.held | dialect.states.stopped | dialect.states.in_band;
}

/* A wait ends as a whole, be it by its timeout or by what it waited for. */
static inline guint blocked_after_resume(guint blocked, guint mask)
{
    return blocked & ~(mask & waiting_states() ? mask | waiting_states() : mask);
}

static inline gboolean is_idle_resume(guint blocked, guint mask)
{
    return dialect.logs_idle_resumes && !(blocked & mask);
}
