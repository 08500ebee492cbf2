# These need no libbpf, so the viewer can link them too.
record_request_sources = files('destination.c', 'folder-destination.c', 'invoker.c', 'record-request.c',
  'signal-groups.c',
)
record_request_sources += files('launch.c', 'receiver.c', 'record-client.c', 'request-frame.c', 'ssh-recording.c',
  'stream-destination.c',
)

bpf_architectures = {'x86_64': 'x86', 'aarch64': 'arm64', 'arm': 'arm', 'riscv64': 'riscv', 'ppc64': 'powerpc'}
recorder_option = get_option('recorder').require(host_machine.cpu_family() in bpf_architectures,
  error_message: 'The recorder does not know this processor',
)
clang = find_program('clang', native: true, required: recorder_option)
libbpf_dep = dependency('libbpf', version: '>= 1.1', required: recorder_option)
if not clang.found() or not libbpf_dep.found()
  subdir_done()
endif

# The BPF target has no system headers of its own, so it borrows the folders that the C compiler searches.
bpf_includes = ['-idirafter', libbpf_dep.get_variable('includedir')]
foreach line : run_command(cc.cmd_array(), '-E', '-v', '-xc', '/dev/null', check: true).stderr().split('\n')
  if line.startswith(' /') and not line.strip().contains(' ')
    bpf_includes += ['-idirafter', line.strip()]
  endif
endforeach

bpf_object = custom_target('recorder.bpf.o',
  input: 'bpf/recorder.bpf.c',
  output: 'recorder.bpf.o',
  depfile: 'recorder.bpf.d',
  command: [
    clang, '-target', host_machine.endian() == 'big' ? 'bpfeb' : 'bpfel', '-O2', '-g', '-fno-strict-aliasing',
    '-Wall', get_option('werror') ? ['-Werror'] : [], '-Wno-missing-braces',
    '-D__TARGET_ARCH_' + bpf_architectures[host_machine.cpu_family()], bpf_includes,
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ],
)

bpf_resource = gnome.compile_resources('record-resources', 'record.gresource.xml',
  c_name: 'ts_record',
  source_dir: meson.current_build_dir(),
  dependencies: bpf_object,
)

# The half that never speaks to the kernel's eBPF, and so is tested without a guest.
record_writing_deps = [gio_dep, math_dep, libbpf_dep]
record_writing_lib = static_library('record-writing', bpf_resource, ctf_writer_sources, record_request_sources,
  'fields.c', 'hook-table.c', 'flight-ring.c', 'machine.c', 'object.c', 'record-metadata.c', 'record-output.c',
  'keeping.c', 'standing-values.c', 'stop-trigger.c',
  '../base/error.c', '../base/files.c', '../base/paths.c', '../base/text.c', '../base/units.c', '../store/symbols.c',
  include_directories: includes,
  dependencies: record_writing_deps,
)
record_writing_dep = declare_dependency(
  link_whole: record_writing_lib,
  include_directories: includes,
  dependencies: record_writing_deps,
)

record_sources += files('capture.c', 'hooks.c', 'record-main.c', 'recording.c')
record_sources += files('stream-service.c')
record_deps += record_writing_dep
