test_env = environment({
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'GSETTINGS_BACKEND': 'memory',
  'XDG_CACHE_HOME': meson.current_build_dir() / 'home/cache',
  'XDG_CONFIG_HOME': meson.current_build_dir() / 'home/config',
  'XDG_DATA_HOME': meson.current_build_dir() / 'home/data',
  'LC_ALL': 'C.UTF-8',
  'LANGUAGE': '',
})

subdir('record')
if not get_option('viewer')
  subdir_done()
endif

subdir('support')
subdir('store')
subdir('ctf')
subdir('dat')
subdir('packed')
subdir('perfetto')
subdir('text')
