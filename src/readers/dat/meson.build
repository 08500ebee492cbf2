reader_sources += files(
  'classes.c', 'clock.c', 'compression.c', 'container.c', 'dat-messages.c', 'dat-options.c', 'dat-reader.c',
  'pages.c',
)
reader_deps += [dependency('libtraceevent', include_type: 'system'), dependency('libzstd'), dependency('zlib')]
