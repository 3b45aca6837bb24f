target_sources(pmukit_command PRIVATE
  pool.c profile.c read.c dump_reader.c tasks.c rows.c tree.c
  perf_events.c perf_file.c perf_history.c perf_reader.c perf_sample.c perf_stream.c
  callers.c ehabi.c unwind.c
  binary.c elf_file.c elf_symbols.c frames.c search.c source.c symbols.c)
