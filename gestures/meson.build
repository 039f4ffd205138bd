# The gestures are compiled in, as rows of a name and a string, so that the program needs no file for them.
names = [
  'BEAT', 'BIG', 'BOW', 'CLAP', 'COME', 'EXPLAIN', 'FIVE', 'FOUR', 'HEART', 'ME', 'OFFER', 'OK', 'ONE', 'SHRUG',
  'SMALL', 'STOP', 'THINK', 'THREE', 'THUMBS_DOWN', 'THUMBS_UP', 'TWO', 'WAVE', 'WELCOME', 'YOU',
]
library_files = []
foreach name : names
  library_files += files(name + '.json')
endforeach
configure_file(
  input: library_files,
  output: 'library.inc',
  command: [
    'sh',
    '-c',
    '''for file; do
         echo "{\"$(basename "$file" .json)\", (const char[]){"
         od -An -v -td1 "$file" | sed "s/[0-9][0-9]*/&,/g"
         echo "0}},"
       done''',
    'sh',
    '@INPUT@',
  ],
  capture: true,
)
