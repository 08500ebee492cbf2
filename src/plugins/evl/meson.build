evl_sources = [
  files(
    'evl-attrs.c', 'evl-plugin.c', 'evl-printing.c', 'evl-threads.c', 'evl-timers.c', 'latmus.c', 'snapshots.c',
  ),
  oob_params_source,
]
