add_subdirectory(vpmu)
