foreach name : ['cli', 'loader', 'schedule', 'tables', 'tracks']
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_env, protocol: 'tap', suite: 'core', depends: test_programs, timeout: 300)
endforeach

if not get_option('window').disabled()
  test('desktop-file', find_program('desktop-file-validate', required: false, disabler: true),
    args: desktop_file, suite: 'core')
  test('metainfo', find_program('appstreamcli', required: false, disabler: true),
    args: ['validate', '--no-net', metainfo_file], suite: 'core')
endif
