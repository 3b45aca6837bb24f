pmukit_unit_test(syntax LIBRARIES pmukit_static)
pmukit_unit_test(plan SOURCES fake_machine.c LIBRARIES pmukit_static)
pmukit_unit_test(judge LIBRARIES pmukit_static)
pmukit_unit_test(library LIBRARIES pmukit_command)
