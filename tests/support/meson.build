support_includes = include_directories('..')

reader_support_dep = declare_dependency(
  link_with: static_library('reader-support', 'files.c', 'reading.c', dependencies: store_dep),
  include_directories: support_includes,
  dependencies: readers_dep,
)
