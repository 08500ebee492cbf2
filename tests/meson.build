test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GSETTINGS_BACKEND': 'memory',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'home/cache',
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'home/config',
  'XDG_DATA_HOME': meson.current_build_dir() / 'home/data',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
})

subdir('record')
if not get_option('viewer')
  subdir_done()
endif

test_programs = [cli_program, helper_programs, example_file]

subdir('support')
subdir('fuzz')
subdir('benchmark')
subdir('check')
subdir('compare')
subdir('core')
subdir('ctf')
subdir('dat')
subdir('draw')
subdir('events')
subdir('folders')
subdir('markers')
subdir('packed')
subdir('panel')
subdir('perfetto')
subdir('plugins')
subdir('robustness')
subdir('scheduling')
subdir('signals')
subdir('store')
subdir('synth')
subdir('text')
subdir('ui')
