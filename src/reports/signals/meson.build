core_sources += files(
  'balance.c',
  'distribution.c',
  'episode.c',
  'ipis.c',
  'phase-chart.c',
  'samples.c',
  'selection.c',
  'signals.c',
  'warnings.c',
  'wasted.c',
)
