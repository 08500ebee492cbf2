core_sources += files(
  'align.c', 'catalogue.c', 'digest.c', 'lane-choice.c', 'outline.c', 'panes.c', 'row-loading.c', 'row-settings.c',
  'row-tree.c', 'rows.c', 'saved-view.c', 'view.c',
)
