test('perfetto', executable('test-perfetto', 'test-perfetto.c', 'wire.c', dependencies: reader_support_dep),
  env: test_env, protocol: 'tap', suite: 'perfetto', timeout: 300)
