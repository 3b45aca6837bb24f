pmukit_unit_test(base LIBRARIES pmukit_static)
