foreach name : ['ctf', 'ctf-damage']
  test(name, executable('test-' + name, 'test-@0@.c'.format(name), 'traces.c', dependencies: reader_support_dep),
    env: test_env, protocol: 'tap', suite: 'ctf', depends: test_programs, timeout: 300)
endforeach
