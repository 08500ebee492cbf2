core_sources += files('lane.c')
subdir('markers')
subdir('scheduling')
subdir('signals')
