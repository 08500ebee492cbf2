core_sources += files('analyzer.c')
