core_sources += files(
  'activity.c', 'align.c', 'catalogue.c', 'digest.c', 'event-search.c', 'history.c', 'inspection.c',
  'lane-choice.c', 'lane-offers.c', 'lane-switches.c', 'outline.c', 'panes.c', 'picked-runs.c', 'row-heights.c',
  'row-loading.c', 'row-settings.c', 'row-tree.c', 'rows.c', 'saved-view.c', 'selection.c', 'shown-path.c',
  'shown-page.c', 'shown-signals.c', 'shown-trigger.c',
  'stepping.c', 'targets.c', 'throttle-tracks.c', 'view-options.c', 'view.c',
  'view-saving.c', 'visible-range.c',
)
core_sources += files('cpu-digests.c', 'preparing.c', 'tidying.c', 'view-runs.c')
