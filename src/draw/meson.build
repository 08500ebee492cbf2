core_sources += files(
  'arrows.c', 'axis.c', 'boxes.c', 'frame.c', 'hit.c', 'legend.c', 'paint-activity.c', 'paint-chart.c',
  'paint-curves.c', 'paint-inspected.c', 'paint-label.c', 'paint-overlay.c', 'paint-path.c', 'paint-row.c',
  'paint-spans.c', 'painter.c', 'picture.c', 'plot.c', 'ruler.c', 'sheet.c', 'svg-text.c', 'theme.c',
)
core_sources += files('paint-releases.c', 'paint-stack.c',
  'paint-remarks.c', 'paint-signals.c', 'task-colours.c')
core_sources += files('paint-legend.c', 'picture-layout.c', 'plot-notes.c')
core_deps += [dependency('pangocairo'), dependency('cairo-pdf'), dependency('cairo-svg'), dependency('zlib')]
core_sources += files('paint-dots.c')
