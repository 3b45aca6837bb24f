pmukit_unit_test(diagnosis LIBRARIES pmukit_command)

# tests/doctor/test_doctor_fuzz.py builds this with libFuzzer, which only clang has.
add_library(fuzz_doctor OBJECT fuzz_doctor.c)
