base_sources = files('error.c', 'files.c', 'parallel.c', 'paths.c', 'text.c', 'units.c', 'options.c')
