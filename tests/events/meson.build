test('events', executable('test-events', 'test-events.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'events', depends: test_programs, timeout: 300)

executable('fuzz-filter', 'fuzz-filter.c', dependencies: [fuzz_dep, core_dep], link_depends: helper_programs,
  c_args: '-DTS_FILTERED_TRACE="@0@"'.format(meson.current_source_dir() / '../fixtures/cases/pid-reuse.txt'))
