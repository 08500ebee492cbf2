subdir('scenarios')
subdir('schemas')
if not get_option('viewer')
  subdir_done()
endif

datadir = get_option('datadir')
example_file = import('fs').copyfile('example.trace', install: true, install_dir: pkgdatadir)
install_data('timeslice.bash', rename: 'timeslice', install_dir: datadir / 'bash-completion/completions')
install_man('timeslice.1')
if get_option('window').disabled()
  subdir_done()
endif

manual = custom_target(output: 'manual',
  command: [find_program('../build-aux/manual'), find_program('cmark-gfm'), '@OUTPUT@', '@DEPFILE@'],
  depfile: 'manual.d',
  install: true,
  install_dir: docdir,
)
desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)
configure_file(
  input: app_id + '.policy.in',
  output: app_id + '.policy',
  configuration: {'RECORDER': pkglibdir / 'timeslice-record'},
  install_dir: datadir / 'polkit-1/actions',
)
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

# Only a desktop has these databases to refresh.
gnome.post_install(
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
