cli_sources += files('plugins.c')
