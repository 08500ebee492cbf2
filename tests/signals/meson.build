signals_support = static_library('signals-support', 'helpers.c', dependencies: support_dep)
foreach name : ['recorded', 'decay', 'simulation', 'speeds', 'balance', 'wasted', 'lanes', 'reference']
  test('signals-' + name,
    executable('test-signals-' + name, 'test-' + name + '.c', dependencies: support_dep, link_with: signals_support),
    env: test_env, protocol: 'tap', suite: 'signals', depends: test_programs, timeout: 300,
  )
endforeach
