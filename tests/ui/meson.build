with_display = find_program('with-display')
driver_deps = [support_dep, window_dep, dependency('gtk4-x11', include_type: 'system')]
driver_lib = static_library('window-driver', 'driver.c', 'widgets.c',
  dependencies: [support_dep, window_dep.partial_dependency(compile_args: true, includes: true)],
)

foreach name : [
  'desktop', 'figures', 'keys', 'option-words', 'panel-fit', 'repeated-runs', 'table-search',
  'choosers', 'comparing', 'dialogs', 'events-page', 'lanes', 'late-cycles', 'opening', 'pages', 'path', 'table', 'timeline',
  'balancing', 'curves', 'details', 'export-dialog', 'legend-popover', 'one-scale', 'shown-page',
  'loans', 'memory',
]
  test('window-' + name, with_display,
    args: executable('test-' + name, 'test-' + name + '.c', 'quark-table.c',
      link_with: driver_lib, dependencies: [driver_deps, name == 'loans' ? dat_support_dep : []]),
    env: test_env,
    protocol: 'tap',
    suite: 'ui',
    depends: [test_programs, window_program, manual, compiled_schemas],
    timeout: 900,
  )
endforeach

recording_lib = static_library('window-recording', 'record-driver.c',
  dependencies: [support_dep, window_dep.partial_dependency(compile_args: true, includes: true)],
)
test('window-recording', with_display,
  args: executable('test-recording', 'test-recording.c', 'quark-table.c',
    link_with: [recording_lib, driver_lib, stand_ins_lib], dependencies: driver_deps),
  env: test_env,
  protocol: 'tap',
  suite: 'ui',
  depends: [test_programs, scripted_recorder, compiled_schemas],
  timeout: 900,
)
if record_sources.length() > 0
  recording_guest = executable('test-recording-guest', 'test-recording-guest.c', 'quark-table.c',
    link_with: [recording_lib, driver_lib], dependencies: driver_deps)
  run_target('guest-window-test',
    command: [find_program('with-guest'), record_program, login_tools, with_display, recording_guest],
    env: test_env,
    depends: [test_programs, compiled_schemas],
  )
endif

executable('window-time', '../benchmark/window-time.c', link_with: driver_lib, dependencies: driver_deps)
executable('frame-benchmark', 'frame-benchmark.c', link_with: driver_lib, dependencies: driver_deps)
