core_sources += files(
  'armed-timers.c',
  'hrtimers.c',
  'inheritance.c',
  'interrupt-events.c',
  'interrupts-building.c',
  'interrupts.c',
  'power.c',
  'setprio.c',
  'stacks.c',
  'timers.c',
  'wake-context.c',
  'walk.c',
)
