kshark_dep = dependency('libkshark', required: get_option('benchmark'), include_type: 'system')
if kshark_dep.found()
  executable('kshark-load', 'kshark-load.c', dependencies: kshark_dep)
  executable('filter-time', 'filter-time.c', dependencies: core_dep)
endif
executable('paint-time', 'paint-time.c', dependencies: core_dep)
executable('path-time', 'path-time.c', dependencies: core_dep)
executable('report-time', 'report-time.c', dependencies: core_dep)
executable('perfetto-of', 'perfetto-of.c', dependencies: [gio_dep, dependency('zlib')])
