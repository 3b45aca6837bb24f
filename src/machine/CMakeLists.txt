target_sources(pmukit_objects PRIVATE cgroup.c core_types.c cpuinfo.c machine.c pmu.c policy.c threads.c
  wakes.c)
