core_sources += files(
  'host/host.c', 'host/hosted-analysis.c', 'host/hosted-events.c', 'host/hosted-lanes.c', 'host/hosted-reports.c',
  'host/hosted-account.c', 'host/hosted-runs.c', 'host/hosted-schedule.c',
)
core_deps += dependency('gmodule-no-export-2.0')

plugin_folder = pkglibdir / 'plugins'
plugin_header_dep = declare_dependency(include_directories: '.')
install_headers('timeslice-plugin.h', subdir: 'timeslice')
import('pkgconfig').generate(
  name: 'timeslice-plugin',
  description: 'The header that Timeslice plugins are built against',
  subdirs: 'timeslice',
  variables: {'plugindir': '${prefix}' / get_option('libdir') / 'timeslice/plugins'},
)

# Modules are built here, which is the `plugins` folder beside the library.
subdir('oob')
subdir('cobalt')
subdir('evl')
modules = {
  'cobalt': [cobalt_sources, cobalt_params_dep],
  'evl': [evl_sources, []],
}
foreach name, parts : modules
  helper_programs += shared_module(name, parts[0],
    name_prefix: '',
    gnu_symbol_visibility: 'hidden',
    dependencies: [oob_dep, parts[1]],
    install: true,
    install_dir: plugin_folder,
  )
endforeach
