target_sources(pmukit_command PRIVATE result_reader.c)
