reader_sources += files(
  'classes.c', 'clock.c', 'compression.c', 'container.c', 'messages.c', 'options.c', 'pages.c', 'reader.c',
)
reader_deps += [dependency('libtraceevent', include_type: 'system'), dependency('libzstd'), dependency('zlib')]
