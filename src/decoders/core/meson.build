core_sources += files('downtime.c', 'kernel-age.c', 'linux.c', 'task-states.c')
