foreach name : ['ctf', 'ctf-damage']
  sources = ['test-@0@.c'.format(name), 'traces.c', '../dat/library-leaks.c']
  test(name, executable('test-' + name, sources, dependencies: reader_support_dep),
    env: test_env, protocol: 'tap', suite: 'ctf', depends: test_programs, timeout: 300)
endforeach

test('ctf-limits', executable('test-ctf-limits', 'test-ctf-limits.c', dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'ctf', depends: test_programs, timeout: 300)
