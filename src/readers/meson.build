reader_sources += files(
  'draft.c', 'folder.c', 'foreign.c', 'packed/archive.c', 'packed/atrace.c', 'packed/perf.c', 'packed/pipe.c',
  'packed/spool.c', 'packed/utf16.c', 'progress.c', 'reader.c', 'retry.c', 'trace-search.c',
)
reader_deps += dependency('libarchive')
subdir('ctf')
subdir('dat')
subdir('perfetto')
subdir('text')
