# Modules that the host must skip, each with one fault.
faulty_modules = []
foreach fault : ['other-abi', 'newer', 'no-symbol', 'taken-report', 'bad-form']
  faulty_modules += shared_module(fault, 'host/faulty.c',
    name_prefix: '',
    c_args: '-DFAULT_' + fault.underscorify().to_upper(),
    dependencies: plugin_header_dep,
  )
endforeach

first_release_module = shared_module('first-release', 'host/first-release.c',
  name_prefix: '',
  include_directories: '../fixtures/first-release',
)

# Its suffix keeps it from being loaded beside the one above, whose report it shares.
revision_1_module = shared_module('revision-1', 'host/first-release.c',
  name_prefix: '',
  name_suffix: 'module',
  include_directories: '../fixtures/revision-1',
)

plugin_tests = {
  'cobalt/test-account-feed.c': [],
  'cobalt/test-cobalt.c': [],
  'cobalt/test-params.c': [cobalt_params_dep, traceevent_dep],
  'cobalt/test-questions.c': [],
  'evl/test-evl.c': [],
  'evl/test-evl-forms.c': [],
  'evl/test-latmus.c': [],
  'host/test-host.c': [],
}
foreach path, dependencies : plugin_tests
  name = fs.stem(path)
  test('plugins-' + name.substring(5),
    executable(name, path, dependencies: [support_dep, dependencies]),
    env: test_env, protocol: 'tap', suite: 'plugins', timeout: 300,
    depends: [test_programs, compiled_schemas, faulty_modules, first_release_module, revision_1_module,
      cobalt_traceevent_plugin],
  )
endforeach

executable('fuzz-params', 'cobalt/fuzz-params.c', dependencies: [fuzz_dep, cobalt_params_dep, gio_dep])
