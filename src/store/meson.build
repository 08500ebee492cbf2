store_sources = files('event.c', 'merge.c', 'store.c', 'symbols.c', 'writer.c')
subdir('printing')
