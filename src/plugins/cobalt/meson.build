cobalt_params_dep = declare_dependency(sources: files('params.c'), include_directories: '.')
cobalt_sources = files(
  'analysis.c', 'boosts.c', 'cobalt-linux.c', 'cobalt-schedule.c', 'cobalt-timers.c', 'cycles.c', 'identities.c',
  'plugin.c', 'printing.c', 'relaxes.c', 'requests.c', 'states.c', 'threads.c', 'cobalt-throttles.c',
)

traceevent_dep = dependency('libtraceevent', include_type: 'system')
cobalt_traceevent_plugin = shared_module('plugin_timeslice_cobalt', 'traceevent.c',
  name_prefix: '',
  gnu_symbol_visibility: 'hidden',
  dependencies: [cobalt_params_dep, traceevent_dep],
  install: true,
  install_dir: get_option('libdir') / 'traceevent/plugins',
)
