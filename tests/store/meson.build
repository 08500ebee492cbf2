test('store', executable('test-store', 'test-store.c', dependencies: store_dep),
  env: test_env, protocol: 'tap', suite: 'store', timeout: 120)
