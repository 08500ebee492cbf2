# Folders add to these lists. The targets stand here, so that the build folder has the programs beside the
# library just as an installation has.
core_sources = []
core_deps = [gio_dep, math_dep]
reader_sources = []
reader_deps = []
cli_sources = []
cli_deps = []
record_sources = []
record_deps = []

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
subdir('store')
subdir('readers')

store_lib = static_library('store', base_sources, store_sources,
  include_directories: includes,
  dependencies: gio_dep,
  pic: true,
)
store_dep = declare_dependency(link_with: store_lib, include_directories: includes, dependencies: gio_dep)

readers_lib = static_library('readers', reader_sources, dependencies: [store_dep, reader_deps])
readers_dep = declare_dependency(link_whole: readers_lib, dependencies: [store_dep, reader_deps])
reader_program = executable('timeslice-reader', 'readers/main.c',
  dependencies: readers_dep,
  install: true,
  install_dir: pkglibdir,
)
