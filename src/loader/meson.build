core_sources += files('cache.c', 'code-stamp.c', 'decoding.c', 'loader.c', 'workspace.c')
core_deps += dependency('libxxhash')
