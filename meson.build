project('timeslice', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.timeslice.Timeslice'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

pkglibdir = get_option('prefix') / get_option('libdir') / 'timeslice'
pkgdatadir = get_option('prefix') / get_option('datadir') / 'timeslice'
docdir = get_option('prefix') / get_option('datadir') / 'doc/timeslice'

config = configuration_data()
config.set_quoted('TS_APP_ID', app_id)
config.set_quoted('TS_VERSION', meson.project_version())
config.set_quoted('TS_PKGDATADIR', pkgdatadir)
config.set_quoted('TS_DOCDIR', docdir)
config.set_quoted('TS_LOCALEDIR', get_option('prefix') / get_option('localedir'))
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DGETTEXT_PACKAGE="timeslice"',
  '-DG_LOG_DOMAIN="timeslice"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral',
    '-Wvla', '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-fno-semantic-interposition',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')
gio_dep = dependency('gio-unix-2.0', version: '>= 2.74')
math_dep = cc.find_library('m')

subdir('data')
subdir('po')
subdir('src')
if get_option('tests')
  subdir('tests')
endif
