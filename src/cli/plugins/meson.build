# The window's settings need no GTK.
cli_sources += files('plugins.c', '../../ui/settings.c')
