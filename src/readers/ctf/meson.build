reader_sources += files(
  'ctf-events.c', 'ctf-graph.c', 'ctf-reader.c', 'ctf-skips.c', 'ctf-values.c', 'folders.c', 'recordings.c', 'repair.c',
  'stream.c', 'word-names.c',
)

babeltrace_dep = dependency('babeltrace2', version: '>= 2.0')
reader_deps += declare_dependency(
  dependencies: babeltrace_dep,
  compile_args: '-DTS_READS_CTF_2=@0@'.format(babeltrace_dep.version().version_compare('>= 2.1').to_int()),
)
