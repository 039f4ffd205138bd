library_sources += files('channel.c', 'track.c')
