base_sources = files('error.c', 'files.c', 'options.c', 'parallel.c', 'paths.c', 'settings.c', 'sort.c', 'text.c', 'units.c')
