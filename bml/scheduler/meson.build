library_sources += files(
  'bind.c',
  'conflicts.c',
  'point.c',
  'policy.c',
  'problem.c',
  'scheduler.c',
  'solve.c',
  'stn.c',
  'task.c',
)
