target_sources(pmukit_objects PRIVATE host.c overflow.c probe.c syscall.c)
