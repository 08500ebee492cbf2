scenario_files = []
foreach name : ['busy', 'latency', 'many-tasks', 'occupancy']
  file = name + '.scenario'
  scenario_files += import('fs').copyfile(file, install: true, install_dir: pkgdatadir / 'scenarios')
endforeach
