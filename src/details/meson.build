core_sources += files(
  'cause-details.c', 'event-details.c', 'hover.c', 'inquiry.c', 'lane-details.c', 'occupancy-details.c', 'span-words.c',
  'task-details.c', 'wait-story.c',
)
