target_sources(pmukit_objects PRIVATE build.c json.c merge.c region_table.c text.c)
