scenario_sources = files('synth/scenario.c')
cli_sources += ctf_writer_sources + files(
  'arguments.c', 'check/check-command.c', 'check/findings.c', 'check/listings.c', 'check/seeks.c',
  'check/streams.c', 'compare-command.c', 'events-command.c', 'export-charts.c', 'export-command.c',
  'info-command.c', 'main.c', 'plugins-command.c', 'report-command.c', 'synth/scenario.c', 'synth/scheduler.c',
  'synth/synth-command.c', 'synth/synth-output.c', 'synth/totals.c',
)
cli_deps += dependency('json-glib-1.0')
cli_sources += files('compared-sides.c')
