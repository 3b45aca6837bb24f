target_sources(pmukit_objects PRIVATE collect.c mark.c registry.c report.c tally.c thread.c)
