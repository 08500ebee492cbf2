foreach name : [
  'cli', 'coverage', 'cuts', 'identities', 'loader', 'pipes', 'saving', 'schedule', 'tables', 'task-states',
  'totals', 'tracks',
]
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support_dep),
    env: test_env, protocol: 'tap', suite: 'core', depends: test_programs, timeout: 300)
endforeach

if not get_option('window').disabled()
  test('desktop-file', find_program('desktop-file-validate', required: false, disabler: true),
    args: desktop_file, suite: 'core')
  appstream = find_program('appstreamcli', required: false, disabler: true)
  # The project has no home page, which AppStream 1 asks for.
  leniency = appstream.version().version_compare('>= 1') ? ['--override', 'url-homepage-missing=info'] : []
  test('metainfo', appstream, args: ['validate', '--no-net', leniency, metainfo_file], suite: 'core')
endif
