core_sources += files('cpus.c', 'tasks.c')
