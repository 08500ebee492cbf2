oob_params_dep = declare_dependency(include_directories: '.')
oob_params_source = files('sched-params.c')
oob_needs = [plugin_header_dep, oob_params_dep, dependency('glib-2.0')]
oob_dep = declare_dependency(
  link_with: static_library('oob',
    'analysis.c', 'boosts.c', 'engine.c', 'identities.c', 'oob-cycles.c', 'oob-fields.c', 'oob-linux.c', 'oob-runs.c',
    'oob-schedule.c', 'oob-throttles.c', 'oob-timers.c', 'relaxes.c', 'requests.c', 'states.c', 'threads.c', 'traps.c',
    gnu_symbol_visibility: 'hidden',
    dependencies: oob_needs,
  ),
  dependencies: oob_needs,
)
