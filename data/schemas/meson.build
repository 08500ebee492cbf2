if get_option('viewer')
  schema_file = files(app_id + '.gschema.xml')
  compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema_file)
  install_data(schema_file, install_dir: get_option('datadir') / 'glib-2.0/schemas')
  gnome.post_install(glib_compile_schemas: true)
endif
