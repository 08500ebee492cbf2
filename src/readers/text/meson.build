reader_sources += files(
  'body.c', 'dialect.c', 'forms.c', 'function-graph.c', 'head.c', 'line-layout.c', 'part.c', 'pattern.c',
  'prefix.c', 'remarks.c', 'text-reader.c', 'text-values.c', 'unsafe-string.c',
)
