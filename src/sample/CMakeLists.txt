target_sources(pmukit_objects PRIVATE
  audit.c choose.c decode.c hotplug.c read.c ring.c sampler.c streams.c summary.c)
