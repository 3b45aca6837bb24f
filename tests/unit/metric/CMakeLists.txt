pmukit_unit_test(formula LIBRARIES pmukit_static m)
pmukit_unit_test(selection LIBRARIES pmukit_static m)
