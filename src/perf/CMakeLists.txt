target_sources(pmukit_objects PRIVATE host.c probe.c syscall.c)
