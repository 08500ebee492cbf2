gtk_deps = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]
window_deps += declare_dependency(
  dependencies: gtk_deps,
  compile_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  ],
)

window_sources += files(
  'application.c', 'bars/compare-bar.c', 'bars/lane-search.c', 'bars/lanes-sidebar.c',
  'bars/warning-bar.c', 'feedback.c', 'help.c', 'loading-page.c', 'look.c', 'option-control.c',
  'details/details-pane.c', 'details/details-sheet.c', 'details/details-split.c',
  'panel/dialogs/export-dialog.c', 'panel/dialogs/preferences.c', 'panel/pages/changes-page.c',
  'panel/pages/chart-strip.c', 'panel/pages/chart-view.c', 'panel/pages/events-page.c', 'panel/pages/option-bar.c',
  'panel/pages/overview-page.c', 'panel/pages/page.c', 'panel/pages/plot-menu.c', 'panel/pages/record-command.c',
  'panel/pages/completion-popup.c', 'panel/pages/pick-list.c',
  'panel/pages/report-page.c', 'panel/pages/result-view.c', 'panel/panel.c', 'panel/table/columns.c',
  'panel/table/grid.c', 'panel/table/header.c', 'panel/table/row-texts.c', 'panel/table/table-row.c',
  'panel/table/table-saving.c', 'panel/table/table-view.c', 'picture-work.c', 'recent.c', 'start-page.c',
  'timeline/commands.c', 'timeline/hover-card.c', 'timeline/lane-area.c',
  'timeline/marker-editor.c', 'timeline/navigation.c', 'timeline/pointer-overview.c', 'timeline/pointer-wheel.c',
  'timeline/pointer.c', 'timeline/row-actions.c', 'timeline/strip.c', 'timeline/texture.c', 'timeline/timeline.c',
  'trace-choice.c', 'window-files.c', 'window-loans.c', 'window-opening.c', 'window-work.c', 'window.c',
)
window_sources += files('bars/legend-popover.c', 'panel/dialogs/lane-picker.c')
window_sources += files('panel/pages/run-buttons.c', 'run-list.c', 'runs-dialog.c', 'runs-measuring.c', 'window-runs.c')
window_sources += files('record/record-dialog.c', 'record/record-form.c', 'record/record-job.c', 'record/recording-bar.c',
  'spare-room.c', 'window-recording.c',
)
window_sources += gnome.compile_resources('window-resources', '../../resources/timeslice.gresource.xml',
  source_dir: '../../resources',
  c_name: 'ts_window',
)
