server_sources = files(
  'actor.c',
  'cast.c',
  'exchange.c',
  'network/http.c',
  'network/network.c',
  'network/route.c',
  'network/session.c',
  'network/websocket.c',
  'server.c',
  'wire/frames.c',
  'wire/packet.c',
  'wire/replies.c',
)
