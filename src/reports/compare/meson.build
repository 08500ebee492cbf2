core_sources += files('causes.c', 'compare.c', 'figures.c', 'latencies.c', 'limits.c', 'ranking.c', 'significance.c', 'table.c')
