cli_sources += files('compare.c')
