core_sources += files(
  'cell-arena.c', 'cell.c', 'chart-text.c', 'chart.c', 'colouring.c', 'cpu-grid.c', 'details.c', 'durations.c', 'lane.c',
  'membership.c', 'needs.c', 'output.c', 'own-slices.c', 'query.c', 'report.c', 'row-picking.c', 'table-search.c',
  'table.c',
)
