test('check', executable('test-check', 'test-check.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'check', depends: test_programs, timeout: 300)
