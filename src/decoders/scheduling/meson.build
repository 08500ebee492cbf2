core_sources += files(
  'hrtimers.c',
  'inheritance.c',
  'interrupt-events.c',
  'interrupts.c',
  'power.c',
  'stacks.c',
  'timers.c',
  'walk.c',
)
