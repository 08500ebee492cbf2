core_sources += files('hover.c', 'span-words.c', 'wait-story.c')
