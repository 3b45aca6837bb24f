target_sources(pmukit_command PRIVATE child.c cli.c collector.c measure.c rates.c)
target_sources(pmukit_command PRIVATE doctor.c doctor_json.c doctor_text.c)
target_sources(pmukit_command PRIVATE child.c cli.c collector.c escape.c measure.c rates.c)
target_sources(pmukit_command PRIVATE info.c output.c parser.c usage.c)
target_sources(pmukit_command PRIVATE target.c)
target_sources(pmukit_command PRIVATE record.c record_options.c)
target_sources(pmukit_command PRIVATE stat.c stat_csv.c stat_json.c stat_options.c stat_table.c)
target_sources(pmukit_command PRIVATE stat_prometheus.c stat_series.c stat_textfile.c)
target_sources(pmukit_command PRIVATE list.c list_events.c list_metrics.c metric_options.c metrics.c)
target_sources(pmukit_command PRIVATE compare.c compare_json.c compare_runs.c compare_subjects.c
  compare_options.c compare_text.c)

add_executable(pmukit main.c)
target_link_libraries(pmukit PRIVATE pmukit_command)
install(TARGETS pmukit)

target_sources(pmukit_command PRIVATE
  report.c report_folded.c report_html.c report_json.c report_options.c report_pprof.c
  report_table.c)
set(page ${CMAKE_CURRENT_SOURCE_DIR}/report_page)
set_source_files_properties(report_html.c TARGET_DIRECTORY pmukit_command PROPERTIES
  COMPILE_OPTIONS -Wa,-I${page} OBJECT_DEPENDS "${page}/page.html;${page}/page.css;${page}/page.js")
