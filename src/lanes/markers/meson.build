core_sources += files('markers.c')
