core_sources += files(
  'change-charts.c', 'changes-table.c', 'changes.c', 'compare.c', 'comparison-notes.c', 'distributions.c',
  'evidence.c', 'gate.c', 'limit-syntax.c', 'metrics.c', 'moved-causes.c', 'ranking.c', 'report-figures.c',
  'run-digest.c', 'runs.c', 'significance.c', 'task-figures.c', 'time-windows.c',
)
