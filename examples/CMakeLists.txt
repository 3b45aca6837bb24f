add_executable(section section.c)
target_link_libraries(section PRIVATE pmukit::pmukit)
