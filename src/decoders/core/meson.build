core_sources += files('linux.c')
