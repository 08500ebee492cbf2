core_sources += files('markers.c', 'messages.c')
