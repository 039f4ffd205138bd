sndfile = dependency('sndfile', include_type: 'system')
codecs = [sndfile, dependency('threads')]
foreach name : ['libmpg123', 'ogg', 'opus', 'vorbis', 'flac']
  codecs += dependency(name, include_type: 'system')
endforeach
audio_decoder = declare_dependency(
  link_with: static_library(
    'audio-decoder',
    files('decoder.c', 'flac.c', 'mixer.c', 'mp3.c', 'ogg.c', 'sound_file.c', 'tags.c'),
    dependencies: [libbml, codecs],
  ),
  dependencies: codecs,
)
