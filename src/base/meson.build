base_sources = files(
  'bulk-array.c', 'bulk.c', 'error.c', 'files.c', 'holder.c', 'inputs.c', 'memory-size.c', 'options.c', 'parallel.c',
  'paths.c', 'relay.c', 'room.c', 'saving.c', 'settings.c', 'shortage.c', 'sort.c', 'text-forms.c', 'text.c', 'units.c',
  'work.c',
)
