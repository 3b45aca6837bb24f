# The launcher finds its package from where it stands itself, so an installation can be moved.
set(home ${CMAKE_INSTALL_LIBDIR}/pmukit)
file(RELATIVE_PATH PMUKIT_LAB_HOME ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/pmukit)
configure_file(launcher.py pmukit-lab @ONLY)

install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/pmukit-lab TYPE BIN)
install(DIRECTORY pmukit_lab DESTINATION ${home} PATTERN __pycache__ EXCLUDE)

# The guests' own commands come from the cross builds, so they are installed only when asked for.
foreach(arch aarch64 armv7)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/dist/${arch}/bin/pmukit DESTINATION ${home}/${arch}
    COMPONENT guest EXCLUDE_FROM_ALL OPTIONAL)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/dist/firmware/monitor-aarch64.elf DESTINATION ${home}/firmware
  COMPONENT guest EXCLUDE_FROM_ALL OPTIONAL)
