# The gestures are compiled in, as rows of a name and a string, so that the program needs no file for them.
names = [
  'ADDRESS', 'AHEAD', 'ASIDE', 'ASK', 'BEAT', 'BEHIND', 'BIG', 'BOW', 'CALM', 'CLAP', 'COME', 'DISMISS', 'EXPLAIN',
  'FALL', 'FIVE', 'FLICK', 'FOUR', 'GATHER', 'GREET', 'HEART', 'HERE', 'HOLD', 'INSIST', 'ME', 'NOTE', 'OFFER',
  'OK', 'ONE', 'PRECISE', 'PRESENT', 'PULSE', 'REST', 'REST_LOW', 'REST_OPEN', 'RISE', 'ROLL', 'SELF', 'SHRUG',
  'SMALL', 'STOP', 'SWEEP', 'THINK', 'THREE', 'THUMBS_DOWN', 'THUMBS_UP', 'TWO', 'WAVE', 'WEIGH', 'WELCOME', 'YOU',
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
