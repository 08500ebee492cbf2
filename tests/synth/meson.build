test('synth', executable('test-synth', 'test-synth.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'synth', depends: [test_programs, scenario_files], timeout: 300)

executable('fuzz-scenario', 'fuzz-scenario.c', scenario_sources, dependencies: [fuzz_dep, store_dep])
