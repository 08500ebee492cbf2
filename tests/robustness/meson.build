test('robustness', executable('test-robustness', 'test-robustness.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'robustness', depends: test_programs, timeout: 300)
