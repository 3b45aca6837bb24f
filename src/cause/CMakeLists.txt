target_sources(pmukit_objects PRIVATE cause.c firmware.c)
