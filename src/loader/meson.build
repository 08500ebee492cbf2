core_sources += files('cache.c', 'decoding.c', 'loader.c', 'workspace.c')
core_deps += dependency('libxxhash')
