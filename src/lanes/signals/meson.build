core_sources += files(
  'balance.c',
  'curves.c',
  'instants.c',
  'listing.c',
  'wasted.c',
)
