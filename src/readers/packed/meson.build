reader_sources += files('archive.c', 'converted.c', 'perf.c', 'pipe.c', 'spool.c')
reader_deps += dependency('libarchive')
