test('synth', executable('test-synth', 'test-synth.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'synth', depends: test_programs, timeout: 300)
