reader_sources += files(
  'body.c',
  'forms.c',
  'graph.c',
  'head.c',
  'part.c',
  'pattern.c',
  'remarks.c',
  'text.c',
  'values.c',
)
