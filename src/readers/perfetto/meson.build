reader_sources += files(
  'arena.c', 'bundles.c', 'clocks.c', 'cpu-stream.c', 'enabled.c', 'ftrace.c', 'packet-walk.c', 'packets.c',
  'payload-layouts.c', 'payloads.c', 'perfetto-reader.c', 'sequence.c', 'tracks.c',
)
reader_sources += custom_target('perfetto-messages',
  input: 'messages.proto',
  output: ['messages.pb-c.c', 'messages.pb-c.h'],
  command: [find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)
reader_deps += [dependency('libprotobuf-c'), dependency('libzstd'), dependency('zlib')]
