# Folders add to these lists. The targets stand here, so that the build folder has the programs beside the
# library just as an installation has.
core_sources = []
core_deps = [gio_dep, math_dep]
reader_sources = []
reader_deps = []
printer_sources = []
printer_deps = []
cli_sources = []
cli_deps = []
window_sources = []
window_deps = []
record_sources = []
record_deps = []

# What the command line, the window and the tests start.
helper_programs = []

# The recorder builds without the rest.
ctf_writer_sources = files('ctf-writer/ctf-file.c', 'ctf-writer/ctf-metadata.c', 'ctf-writer/ctf-stream.c')

subdir('record')
if record_sources.length() > 0
  record_program = executable('timeslice-record', record_sources,
    include_directories: includes,
    dependencies: record_deps,
    install: true,
    install_dir: get_option('viewer') ? pkglibdir : get_option('bindir'),
  )
endif
if not get_option('viewer')
  subdir_done()
endif

subdir('base')
subdir('printing')
subdir('readers')
subdir('model')
subdir('loader')
subdir('query')
subdir('analyses')
subdir('compare')
subdir('view')
subdir('draw')
subdir('details')
subdir('plugins')
subdir('cli')

store_lib = static_library('store', base_sources,
  'store/event.c', 'store/loan.c', 'store/merge.c', 'store/store.c', 'store/symbols.c', 'store/writer.c',
  include_directories: includes,
  dependencies: [gio_dep, math_dep],
  pic: true,
)
store_dep = declare_dependency(link_with: store_lib, include_directories: includes, dependencies: gio_dep)

readers_lib = static_library('readers', reader_sources, dependencies: [store_dep, reader_deps])
readers_dep = declare_dependency(link_whole: readers_lib, dependencies: [store_dep, reader_deps])
helper_programs += executable('timeslice-reader', 'readers/reader-main.c',
  dependencies: readers_dep,
  install: true,
  install_dir: pkglibdir,
)
if printer_sources.length() > 0
  helper_programs += executable('timeslice-printer', printer_sources,
    dependencies: [store_dep, printer_deps],
    install: true,
    install_dir: pkglibdir,
  )
endif

core_lib = shared_library('timeslice', core_sources,
  include_directories: includes,
  link_whole: store_lib,
  link_args: '-Wl,-Bsymbolic-functions',
  dependencies: core_deps,
  install: true,
  install_dir: pkglibdir,
)
core_dep = declare_dependency(link_with: core_lib, include_directories: includes, dependencies: core_deps)

record_client_dep = declare_dependency(
  link_with: static_library('record-client', record_request_sources, ctf_writer_sources, dependencies: core_dep),
)
window_deps += record_client_dep

cli_program = executable('timeslice', cli_sources,
  dependencies: [core_dep, record_client_dep, cli_deps],
  install: true,
  install_rpath: pkglibdir,
)

if get_option('window').disabled()
  subdir_done()
endif
subdir('ui')
window_lib = static_library('window', window_sources, dependencies: [core_dep, window_deps])
window_dep = declare_dependency(link_whole: window_lib, dependencies: [core_dep, window_deps])
window_program = executable('timeslice-window', 'ui/window-main.c',
  dependencies: window_dep,
  install: true,
  install_dir: pkglibdir,
  install_rpath: pkglibdir,
)
