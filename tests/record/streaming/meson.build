scripted_recorder = executable('scripted-recorder', 'scripted-recorder.c',
  dependencies: [core_dep, record_client_dep])
stand_ins_lib = static_library('stand-ins', 'stand-ins.c', dependencies: support_dep)

test('streaming',
  executable('test-streaming', 'test-streaming.c', link_with: stand_ins_lib,
    dependencies: [support_dep, record_client_dep]),
  env: test_env, protocol: 'tap', suite: 'record', depends: [test_programs, scripted_recorder], timeout: 300,
)
