target_sources(pmukit_command PRIVATE child.c cli.c collector.c measure.c rates.c)
target_sources(pmukit_command PRIVATE info.c)
target_sources(pmukit_command PRIVATE target.c)
target_sources(pmukit_command PRIVATE stat.c stat_csv.c stat_json.c stat_options.c stat_table.c)

add_executable(pmukit main.c)
target_link_libraries(pmukit PRIVATE pmukit_command)
install(TARGETS pmukit)
