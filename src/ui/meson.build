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

subdir('panel')

window_sources += files(
  'application.c',
  'bars/compare-bar.c',
  'bars/lane-search.c',
  'bars/lanes-sidebar.c',
  'bars/option-row.c',
  'bars/warning-bar.c',
  'loading-page.c',
  'message-dialog.c',
  'recent.c',
  'session.c',
  'start-page.c',
  'timeline/commands.c',
  'timeline/following.c',
  'timeline/hover-card.c',
  'timeline/lane-area.c',
  'timeline/marker-editor.c',
  'timeline/navigation.c',
  'timeline/pointer-overview.c',
  'timeline/pointer-wheel.c',
  'timeline/pointer.c',
  'timeline/rows.c',
  'timeline/strip.c',
  'timeline/texture.c',
  'timeline/timeline.c',
  'trace-choice.c',
  'window-files.c',
  'window-opening.c',
  'window.c',
)
window_sources += gnome.compile_resources('window-resources', '../../resources/timeslice.gresource.xml',
  source_dir: '../../resources',
  c_name: 'ts_window',
)
