base_sources = files(
  'error.c', 'files.c', 'inputs.c', 'options.c', 'parallel.c', 'paths.c', 'saving.c', 'settings.c', 'sort.c',
  'text-forms.c', 'text.c', 'units.c', 'work.c',
)
