test('folders',
  executable('test-folders', 'test-folders.c', '../ctf/traces.c', '../dat/library-leaks.c',
    dependencies: reader_support_dep,
  ),
  env: test_env, protocol: 'tap', suite: 'folders', depends: test_programs, timeout: 300)
