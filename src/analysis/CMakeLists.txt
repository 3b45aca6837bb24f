target_sources(pmukit_command PRIVATE result_reader.c saved.c perf_row.c perf_stat.c text_file.c)
target_sources(pmukit_command PRIVATE arm_json.c core_name.c event_entry.c event_file.c perf_json.c)
target_sources(pmukit_command PRIVATE comparison.c gate.c statistics.c)
