# The built-in rules are compiled in, as a list of bytes, so that the program needs no file for them.
configure_file(
  input: 'english.json',
  output: 'english.inc',
  command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
  capture: true,
)
