foreach name : ['cpus', 'gaps', 'peers', 'power', 'realtime', 'tasks', 'waits']
  test('scheduling-' + name,
    executable('test-' + name, 'test-' + name + '.c', 'asking.c', dependencies: [support_dep, dependency('libarchive')]),
    env: test_env, protocol: 'tap', suite: 'scheduling', depends: test_programs, timeout: 300,
  )
endforeach
