find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS core.cpp live_state.cpp)
target_link_libraries(_core PRIVATE
  hugoniot hugoniot_internal HDF5::HDF5 nlohmann_json::nlohmann_json)
set_target_properties(_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY hugoniot INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")

if(SKBUILD)
  # The wheel's package is the installed tree, with the Python beside it.
  install(TARGETS _core DESTINATION .)
  install(PROGRAMS command.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME hugoniot)
else()
  # This folder of the build can then stand in PYTHONPATH.
  file(GLOB package CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} hugoniot/*)
  list(FILTER package EXCLUDE REGEX __pycache__)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/hugoniot)
  foreach(entry IN LISTS package)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${CMAKE_CURRENT_BINARY_DIR}/${entry} SYMBOLIC)
  endforeach()
endif()
