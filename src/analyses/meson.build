analyses = {
  'balance': [
    'balance-carriers.c', 'balance-reasons.c', 'balance-report.c', 'balance.c', 'pass-lookup.c', 'phase-chart.c',
  ],
  'cycles': [
    'cycle-causes.c', 'cycle-findings.c', 'cycles-building.c', 'cycles-chart.c', 'cycles-lanes.c', 'cycles-report.c',
    'cyclictest.c', 'deadlines.c', 'periodic-report.c', 'periods.c', 'releases.c',
  ],
  'events': [
    'event-picks.c', 'events-table.c', 'filter-binding.c', 'filter-completion.c', 'filter-parser.c', 'filter.c',
    'matches.c',
    'plot-lanes.c',
  ],
  'interrupts': [
    'interrupt-events.c', 'interrupts-building.c', 'interrupts-lanes.c', 'interrupts.c', 'ipis-report.c', 'ipis.c',
    'irq-log-report.c', 'irqs-report.c',
  ],
  'markers': ['markers-lanes.c', 'markers.c'],
  'overview': ['overview.c'],
  'passes': ['balance-lanes.c', 'outcome-wording.c', 'outcomes.c', 'pass-details.c', 'passes-report.c'],
  'paths': [
    'blame.c', 'jobs.c', 'origins.c', 'path-causes.c', 'path-lane.c', 'path-report.c', 'path.c', 'slice-findings.c',
    'slice-pools.c', 'slice-selection.c', 'slices-report.c',
  ],
  'pelt': [
    'decay.c', 'distribution.c', 'families.c', 'pelt-lanes.c', 'recorded-analyzer.c', 'recorded-events.c',
    'recorded-gaps.c', 'recorded.c', 'samples-report.c', 'signal-selection.c', 'signal-set.c', 'signal-settings.c',
    'signals-lane.c', 'signals-report.c', 'simulation.c', 'speeds.c', 'spellings.c', 'suspends.c', 'top-frequencies.c',
  ],
  'power': ['idle-misses.c', 'power-lanes.c', 'power.c', 'residency-reports.c'],
  'run-queues': ['affinity.c', 'delayed-dequeue.c', 'queue-waits.c', 'run-queues.c'],
  'throttling': [
    'quota-probes.c', 'stays.c', 'throttle-clues.c', 'throttle-inference.c', 'throttle-walk.c',
    'throttle-wording.c', 'throttles-report.c', 'throttles.c',
  ],
  'tracers': [
    'noise-cpus-report.c', 'noise-periods.c', 'noise-placing.c', 'noise-report.c', 'noise.c', 'timerlat-cpus-report.c',
    'timerlat-report.c', 'timerlat.c', 'tracer-causes.c', 'tracer-details.c', 'tracer-findings.c', 'tracer-lanes.c',
  ],
  'trigger': ['trigger-report.c', 'trigger-story.c', 'trigger.c'],
  'usage': ['cpus-report.c', 'migrations-report.c', 'task-cpus-report.c', 'task-totals.c', 'tasks-report.c'],
  'waits': [
    'account.c', 'armed-timers.c', 'causes.c', 'explain-report.c', 'explain.c', 'hrtimers.c', 'inheritance-report.c',
    'inheritance.c', 'latency-report.c', 'lock-waits.c',
    'priority-lanes.c', 'row-causes.c', 'sleeps-reports.c', 'stack-names.c', 'stacks.c',
    'timers.c', 'unfinished.c', 'wait-findings.c', 'wait-selection.c', 'waits-report.c', 'waits.c', 'wake-context.c',
    'wakeups-report.c', 'walk.c', 'yields.c',
  ],
  'wasted': ['episode-details.c', 'waiting-tasks.c', 'wasted-episode.c', 'wasted-lanes.c', 'wasted-report.c', 'wasted.c'],
}

foreach folder, names : analyses
  foreach name : names
    core_sources += files(folder / name)
  endforeach
endforeach
