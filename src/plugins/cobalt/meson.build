cobalt_params_dep = declare_dependency(sources: [files('params.c'), oob_params_source], include_directories: '.', dependencies: oob_params_dep)
cobalt_sources = files('cobalt-plugin.c', 'cobalt-threads.c', 'cobalt-timers.c', 'printing.c')

traceevent_dep = dependency('libtraceevent', include_type: 'system')
cobalt_traceevent_plugin = shared_module('plugin_timeslice_cobalt', 'traceevent.c',
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  dependencies: [cobalt_params_dep, traceevent_dep],
  install: true,
  install_dir: get_option('libdir') / 'traceevent/plugins',
)
