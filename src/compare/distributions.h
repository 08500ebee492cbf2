/* The lengths of a subject's waits or slices, the shortest first. */
#pragma once

#include "analyses/waits/account.h"
#include "compare/run-digest.h"

/* All the waits or slices of a run, and their distributions by subject. */
typedef struct TsPopulation TsPopulation;
void ts_population_free(TsPopulation *population);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TsPopulation, ts_population_free)

/* At least one. */
guint ts_distribution_count(const TsDistribution *distribution);
gint64 ts_distribution_at(const TsDistribution *distribution, guint position);
guint ts_distribution_count_above(const TsDistribution *distribution, double ns);

/* The position of a quantile, by the nearest rank. */
guint ts_distribution_rank(const TsDistribution *distribution, guint permille);

/* Gives the account of one wait, or the path of one slice. FALSE if it has none, or if cancelled. */
gboolean ts_distribution_explain(const TsDistribution *distribution, guint position, TsPartSink sink,
                                 GCancellable *cancellable);
