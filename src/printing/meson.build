core_sources += files('channel.c', 'printer.c')
printer_sources += files('channel.c', 'printer-main.c')
printer_deps += dependency('libtraceevent', include_type: 'system')
