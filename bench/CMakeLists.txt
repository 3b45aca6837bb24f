add_subdirectory(vpmu)
add_subdirectory(counting)
