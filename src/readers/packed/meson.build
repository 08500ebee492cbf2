reader_sources += files('archive.c', 'atrace.c', 'perf.c', 'pipe.c', 'spool.c', 'utf16.c')
reader_deps += dependency('libarchive')
