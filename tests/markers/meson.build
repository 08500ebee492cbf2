test('markers', executable('test-markers', 'test-markers.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'markers', depends: test_programs, timeout: 300)
