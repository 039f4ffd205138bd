# The built-in faces are compiled in, as lists of bytes, so that the program needs no file for them.
foreach name : ['emoji.json', 'emoji.svg', 'pig.json', 'pig.svg']
  configure_file(
    input: name,
    output: name + '.inc',
    command: ['sh', '-c', 'od -An -v -tu1 "$0" | sed "s/[0-9][0-9]*/&,/g"', '@INPUT@'],
    capture: true,
  )
endforeach
