core_sources += files('filter.c', 'filter-parser.c', 'table.c')
