target_sources(pmukit_objects PRIVATE
  cgroups.c control.c core_names.c encode.c facts.c hotplug.c interval.c judge.c open.c plan.c
  poller.c read.c refusal.c resolve.c slots.c snapshot.c software.c syntax.c target.c vet.c)

include(CheckSymbolExists)
check_symbol_exists(__aarch64__ "" PMUKIT_IS_AARCH64)
if(PMUKIT_IS_AARCH64)
  target_sources(pmukit_objects PRIVATE registers_aarch64.c registers_aarch64.S)
endif()
target_sources(pmukit_objects PRIVATE machine_metrics.c)
