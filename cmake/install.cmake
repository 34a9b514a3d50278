include(CMakePackageConfigHelpers)

# Relative, so that the installed tree can be moved.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(hugoniot_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
# Libraries from modules or Spack are then found without the environment of the build.
set_target_properties(hugoniot hugoniot_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/hugoniot)
install(TARGETS hugoniot_cli)
install(TARGETS hugoniot EXPORT hugoniot INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/hugoniot TYPE INCLUDE)
install(EXPORT hugoniot NAMESPACE hugoniot:: FILE hugoniot-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(hugoniot-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/hugoniot-config-version.cmake DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)
