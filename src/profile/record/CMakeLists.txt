target_sources(pmukit_command PRIVATE
  binaries.c features.c ledger.c recorder.c synthesize.c writer.c)
