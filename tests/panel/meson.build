panel_deps = [support_dep, dependency('gtk4-x11', include_type: 'system')]
panel_harness = static_library('panel-harness', 'harness.c', dependencies: [panel_deps, window_deps])

foreach name : ['dialogs', 'events', 'pages', 'table']
  test('panel-' + name, find_program('../ui/with-display'),
    args: executable('test-' + name, 'test-' + name + '.c',
      link_with: panel_harness,
      dependencies: [panel_deps, window_dep],
    ),
    env: test_env,
    protocol: 'tap',
    suite: 'panel',
    depends: [test_programs, compiled_schemas],
    timeout: 900,
  )
endforeach
