core_sources += files(
  'causes.c', 'changes-table.c', 'compare.c', 'figures.c', 'latencies.c', 'limits.c', 'ranking.c', 'significance.c',
)
