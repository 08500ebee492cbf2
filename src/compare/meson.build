core_sources += files(
  'moved-causes.c', 'changes-table.c', 'compare.c', 'figures.c', 'latencies.c', 'limits.c', 'ranking.c', 'significance.c',
)
