core_sources += files('lane.c', 'plots.c')
subdir('markers')
subdir('scheduling')
subdir('signals')
