core_sources += files(
  'cell.c', 'chart-text.c', 'chart.c', 'cpu-grid.c', 'details.c', 'durations.c', 'lane.c', 'membership.c', 'needs.c',
  'colouring.c', 'output.c', 'own-slices.c', 'query.c', 'report.c', 'table-search.c', 'table.c',
)
