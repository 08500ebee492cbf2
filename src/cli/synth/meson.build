scenario_sources = files('scenario.c')
cli_sources += [scenario_sources, files('command.c', 'output.c', 'scheduler.c', 'totals.c')]
cli_deps += dependency('json-glib-1.0')
