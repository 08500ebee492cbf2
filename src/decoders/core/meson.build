core_sources += files('kernel-age.c', 'linux.c')
