core_sources += files('cpu-lanes.c', 'own-slices.c', 'priority-lanes.c')
