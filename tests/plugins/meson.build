# Modules that the host must skip, each with one fault.
faulty_modules = []
foreach fault : ['other-abi', 'newer', 'no-symbol', 'taken-report']
  faulty_modules += shared_module(fault, 'faulty.c',
    name_prefix: '',
    c_args: '-DFAULT_' + fault.underscorify().to_upper(),
    dependencies: plugin_header_dep,
  )
endforeach

plugin_tests = {
  'cobalt': [],
  'host': [],
  'params': [cobalt_params_dep, traceevent_dep],
  'questions': [],
}
foreach name, dependencies : plugin_tests
  test('plugins-' + name,
    executable('test-' + name, 'test-' + name + '.c', 'rows.c', dependencies: [support_dep, dependencies]),
    env: test_env, protocol: 'tap', suite: 'plugins', timeout: 300,
    depends: [test_programs, compiled_schemas, faulty_modules, cobalt_traceevent_plugin],
  )
endforeach

executable('fuzz-params', 'fuzz-params.c', dependencies: [fuzz_dep, cobalt_params_dep, gio_dep])
