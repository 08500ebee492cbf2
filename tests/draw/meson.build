pixels_dep = declare_dependency(
  link_with: static_library('pixels', 'pixels.c', dependencies: support_dep),
  dependencies: support_dep,
)
foreach name : ['lanes', 'view', 'export']
  test('draw-' + name, executable('test-' + name, 'test-' + name + '.c', dependencies: pixels_dep),
    env: test_env, protocol: 'tap', suite: 'draw', depends: test_programs, timeout: 300)
endforeach

executable('benchmark-paint', 'benchmark-paint.c', dependencies: core_dep)
executable('fuzz-view', 'fuzz-view.c',
  c_args: '-DFIXTURES="@0@"'.format(meson.project_source_root() / 'tests/fixtures'),
  dependencies: [fuzz_dep, core_dep],
  link_depends: helper_programs,
)
