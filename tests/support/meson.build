support_includes = include_directories('..')

reader_support_dep = declare_dependency(
  link_with: static_library('reader-support', 'files.c', 'reading.c', dependencies: store_dep),
  sources: files('library-leaks.c'),
  include_directories: support_includes,
  dependencies: readers_dep,
)

support_deps = [core_dep, dependency('json-glib-1.0')]
support_dep = declare_dependency(
  link_with: static_library('support',
    'files.c', 'models.c', 'pixels.c', 'programs.c', 'reports.c', 'rows.c', 'traces.c',
    include_directories: support_includes, dependencies: support_deps),
  include_directories: support_includes,
  dependencies: support_deps,
)
