foreach name, dep : {
  'dialects': reader_support_dep,
  'files': reader_support_dep,
  'lines': reader_support_dep,
  'tasks': support_dep,
}
  test('text-' + name, executable('test-' + name, 'test-' + name + '.c', dependencies: dep),
    env: test_env, protocol: 'tap', suite: 'text', depends: test_programs, timeout: 300)
endforeach
