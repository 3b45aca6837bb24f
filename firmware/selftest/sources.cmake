# The checks and their runner, which need only what platform.h lists.
set(PMUKIT_SELFTEST_SOURCES access.c chain.c counting.c filters.c flags.c interrupt.c registers.c
  run.c sampling.c subject.c summary.c user.c)
list(TRANSFORM PMUKIT_SELFTEST_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
