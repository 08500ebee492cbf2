core_deps += [dependency('pangocairo'), dependency('cairo-pdf'), dependency('cairo-svg')]
