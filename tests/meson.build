fs = import('fs')

test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GSETTINGS_BACKEND': 'memory',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'home/cache',
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'home/config',
  'XDG_DATA_HOME': meson.current_build_dir() / 'home/data',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
})

subdir('record')
if not get_option('viewer')
  subdir_done()
endif

test_programs = [cli_program, helper_programs, example_file, scenario_files]

subdir('support')
subdir('fuzz')
subdir('benchmark')
subdir('plugins')
subdir('readers')
subdir('record/streaming')

foreach path : [
  'analyses/balance/test-balance.c',
  'analyses/events/test-events.c',
  'analyses/interrupts/test-interrupts.c',
  'analyses/interrupts/test-ipis.c',
  'analyses/markers/test-markers.c',
  'analyses/overview/test-overview.c',
  'analyses/passes/test-passes.c',
  'analyses/cycles/test-cycles.c',
  'analyses/cycles/test-loops.c',
  'analyses/paths/test-paths.c',
  'analyses/pelt/test-decay.c',
  'analyses/pelt/test-pelt-lanes.c',
  'analyses/pelt/test-real-kernels.c',
  'analyses/pelt/test-recorded.c',
  'analyses/pelt/test-signals-lane.c',
  'analyses/pelt/test-simulation.c',
  'analyses/pelt/test-speeds.c',
  'analyses/power/test-power.c',
  'analyses/wasted/test-wasted.c',
  'analyses/test-every-report.c',
  'analyses/test-gaps.c',
  'analyses/test-recordings.c',
  'analyses/test-peers.c',
  'analyses/test-realtime.c',
  'analyses/throttling/test-throttles.c',
  'analyses/trigger/test-trigger.c',
  'analyses/tracers/test-noise.c',
  'analyses/tracers/test-timerlat.c',
  'analyses/tracers/test-wakeup-tracers.c',
  'analyses/usage/test-groups.c',
  'analyses/usage/test-usage.c',
  'analyses/waits/test-account.c',
  'analyses/waits/test-inheritance.c',
  'analyses/waits/test-sleeps.c',
  'analyses/waits/test-waits.c',
  'base/test-bulk.c',
  'base/test-relay.c',
  'base/test-saving.c',
  'base/test-units.c',
  'cli/check/test-check.c',
  'cli/synth/test-synth.c',
  'cli/test-cli.c',
  'cli/test-export.c',
  'cli/test-pipes.c',
  'compare/test-compare.c',
  'compare/test-gate.c',
  'compare/test-metrics.c',
  'compare/test-runs.c',
  'compare/test-significance.c',
  'details/test-target-details.c',
  'details/test-wait-hover.c',
  'draw/test-labels.c',
  'draw/test-culprits.c',
  'draw/test-cycle-pictures.c',
  'draw/test-histograms.c',
  'draw/test-legend.c',
  'draw/test-painting.c',
  'draw/test-path-lane.c',
  'draw/test-ruler.c',
  'draw/test-task-colours.c',
  'loader/test-kept-model.c',
  'loader/test-loader.c',
  'loader/test-robustness.c',
  'model/schedule/test-identities.c',
  'model/schedule/test-schedule.c',
  'model/schedule/test-threads.c',
  'model/test-cgroups.c',
  'model/test-coverage.c',
  'model/test-cuts.c',
  'model/test-layers.c',
  'model/tracks/test-tracks.c',
  'query/test-needs.c',
  'query/test-tables.c',
  'query/test-totals.c',
  'view/test-group-rows.c',
  'view/test-history.c',
  'view/test-row-heights.c',
  'view/test-view.c',
]
  name = fs.stem(path)
  test(name.substring(5), executable(name, path, dependencies: support_dep),
    env: test_env, protocol: 'tap', suite: path.split('/')[0], depends: test_programs, timeout: 300)
endforeach
manual_analysis = custom_target(input: '../docs/adding-an-analysis.md', output: 'forks.c', capture: true,
  command: ['sed', '-n', '/^```c$/,/^```$/{/^```/!p}', '@INPUT@'])
test('manual', executable('test-manual', 'analyses/test-manual.c', manual_analysis, dependencies: support_dep),
  env: test_env, protocol: 'tap', suite: 'analyses', depends: test_programs, timeout: 300)
test('store', executable('test-store', 'store/test-store.c', dependencies: store_dep),
  env: test_env, protocol: 'tap', suite: 'store', timeout: 120)
test('task-states',
  executable('test-task-states', 'model/schedule/test-task-states.c', dependencies: [dat_support_dep, support_dep]),
  env: test_env, protocol: 'tap', suite: 'model', depends: test_programs, timeout: 300)
test('printer', executable('test-printer', 'printing/test-printer.c', dependencies: [dat_support_dep, core_dep]),
  env: test_env, protocol: 'tap', suite: 'printing', depends: test_programs, timeout: 300)

if not get_option('window').disabled()
  subdir('ui')
  test('desktop-file', find_program('desktop-file-validate', required: false, disabler: true),
    args: desktop_file, suite: 'data')
  appstream = find_program('appstreamcli', required: false, disabler: true)
  # The project has no home page, which AppStream 1 asks for.
  leniency = appstream.version().version_compare('>= 1') ? ['--override', 'url-homepage-missing=info'] : []
  test('metainfo', appstream, args: ['validate', '--no-net', leniency, metainfo_file], suite: 'data')
endif

fixtures = meson.current_source_dir() / 'fixtures'
executable('fuzz-filter', 'analyses/events/fuzz-filter.c',
  c_args: '-DTS_FILTERED_TRACE="@0@"'.format(fixtures / 'text/pid-reuse.txt'),
  dependencies: [fuzz_dep, core_dep],
  link_depends: helper_programs,
)
executable('fuzz-view', 'view/fuzz-view.c',
  c_args: '-DFIXTURES="@0@"'.format(fixtures),
  dependencies: [fuzz_dep, core_dep],
  link_depends: helper_programs,
)
executable('fuzz-scenario', 'cli/synth/fuzz-scenario.c', scenario_sources, dependencies: [fuzz_dep, store_dep])
