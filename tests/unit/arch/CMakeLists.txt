pmukit_unit_test(arch)
