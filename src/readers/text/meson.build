reader_sources += files(
  'body.c',
  'dialect.c',
  'forms.c',
  'graph.c',
  'head.c',
  'layout.c',
  'part.c',
  'pattern.c',
  'prefix.c',
  'remarks.c',
  'text.c',
  'values.c',
)
