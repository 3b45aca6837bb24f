target_sources(pmukit_objects PRIVATE core_types.c cpuinfo.c machine.c pmu.c policy.c threads.c)
