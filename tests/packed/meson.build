test('packed', executable('test-packed', 'test-packed.c', dependencies: reader_support_dep),
  env: test_env, protocol: 'tap', suite: 'packed', depends: test_programs, timeout: 300)
