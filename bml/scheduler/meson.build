library_sources += files(
  'claims.c',
  'conflicts.c',
  'fit.c',
  'network.c',
  'scheduler.c',
  'solve.c',
  'ties.c',
)
