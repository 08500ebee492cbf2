if record_sources.length() == 0
  subdir_done()
endif

test('record',
  executable('test-record', 'test-record.c', dependencies: record_writing_dep),
  env: test_env, protocol: 'tap', suite: 'record', depends: record_program, timeout: 300,
)
test('keeping',
  executable('test-keeping', 'test-keeping.c', dependencies: record_writing_dep),
  env: test_env, protocol: 'tap', suite: 'record', timeout: 300,
)

workload = executable('workload', 'workload.c', dependencies: gio_dep)

login_tools = custom_target(output: 'login-tools.tar', command: [find_program('pack-login-tools'), '@OUTPUT@'])
chain = executable('chain', 'chain.c', dependencies: gio_dep)

# Not among the tests, since it downloads kernels and takes minutes.
run_target('guest-test',
  command: [find_program('guest_test.py'), meson.project_build_root(), '--jobs', '2'],
  depends: [helper_programs, record_program, workload, chain, login_tools, get_option('viewer') ? [cli_program] : []],
)
