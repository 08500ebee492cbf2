test('compare', executable('test-compare', 'test-compare.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'compare', depends: test_programs, timeout: 300)
