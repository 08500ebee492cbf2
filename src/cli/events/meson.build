cli_sources += files('events.c')
