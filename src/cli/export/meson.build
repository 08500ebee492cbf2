cli_sources += files('charts.c', 'export.c')
