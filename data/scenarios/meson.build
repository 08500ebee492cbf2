foreach name : ['busy', 'latency', 'many-tasks', 'occupancy']
  file = name + '.scenario'
  configure_file(input: file, output: file, copy: true, install_dir: pkgdatadir / 'scenarios')
endforeach
