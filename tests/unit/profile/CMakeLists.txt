pmukit_unit_test(profile LIBRARIES pmukit_command)

# tests/report/test_damage.py builds this with libFuzzer, which only clang has.
add_library(fuzz_profile OBJECT fuzz_profile.c)
target_compile_definitions(fuzz_profile PRIVATE _GNU_SOURCE)
