core_sources += files(
  'cgroups.c', 'image.c', 'processes.c', 'task-ranking.c',
  'coverage.c', 'cpu-mask.c', 'function-name.c', 'gap-notes.c', 'layers.c', 'housekeeping.c', 'logger.c', 'printk-events.c', 'scan.c', 'sched-analyzer.c',
  'schedule/builder.c', 'schedule/doubt.c', 'schedule/downtime.c', 'schedule/edges.c', 'schedule/kernel-age.c',
  'schedule/linux-events.c', 'schedule/one-process.c', 'schedule/overlay.c',
  'schedule/passes.c', 'schedule/replay-ends.c', 'schedule/replay-wakeups.c', 'schedule/replay.c',
  'schedule/roster.c', 'schedule/schedule.c', 'schedule/setprio.c', 'schedule/task-states.c', 'schedule/ticks.c',
  'schedule/wakeup-tracer.c',
  'schedule/wakeup-log.c', 'state-walk.c', 'subject.c', 'summary.c', 'topology.c', 'trace.c', 'tracks/counter.c',
  'tracks/cpu-instants.c', 'tracks/instants.c', 'tracks/labels.c', 'tracks/shapes.c', 'tracks/slices.c',
  'tracks/spans.c', 'warnings.c',
)
