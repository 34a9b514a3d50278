file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ../benchmarks/euler_3d.toml ../benchmarks/seismic.toml
  ../equations/*.hpp ../examples/astrophysics/*.csv ../examples/*.geo ../examples/*.hpp ../examples/python/*.py ../examples/seismic/*.py ../examples/*.sh ../examples/*.toml
  ../include/hugoniot/equation.hpp ../include/hugoniot/error.hpp ../include/hugoniot/friction.hpp
  ../include/hugoniot/table.hpp
  ../kernels/*
  device/queue.hpp device/plugin.hpp device/target.hpp)
list(FILTER embedded EXCLUDE REGEX "/output/|/\\.")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${embedded_paths} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the kernels, equations and examples"
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../tools/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/(cli/|device/(cuda|hip)/|[^/]*$)")
add_library(hugoniot SHARED ${sources} library.cpp simulation.cpp embedded.cpp)
compile_by_folder(hugoniot ${sources})
set_source_files_properties(library.cpp simulation.cpp PROPERTIES UNITY_GROUP library)
# A wheel has no links, and would hold the library under each of its names.
if(NOT SKBUILD)
  set_target_properties(hugoniot PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
target_compile_features(hugoniot PUBLIC cxx_std_20)
# Otherwise no function of a shared library is inlined into another.
target_compile_options(hugoniot PRIVATE -fno-semantic-interposition)
target_include_directories(hugoniot PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(hugoniot PRIVATE
  hugoniot_internal found::gdal found::metis found::netcdf found::p4est found::proj found::stb found::toml found::xxhash HDF5::HDF5
  OpenMP::OpenMP_CXX PNG::PNG nlohmann_json::nlohmann_json spdlog::spdlog ${CMAKE_DL_LIBS})
target_compile_definitions(hugoniot PRIVATE HUGONIOT_PROJ_OF_BUILD="${proj_LIBRARY}")
set_property(SOURCE data/gdal.cpp PROPERTY COMPILE_DEFINITIONS HUGONIOT_GDAL_OF_BUILD="${gdal_LIBRARY}")

if(HUGONIOT_CUDA AND NVRTC_INCLUDE_DIR)
  target_sources(hugoniot PRIVATE device/cuda/cuda.cpp device/cuda/nvrtc.cpp)
  target_include_directories(hugoniot SYSTEM PRIVATE ${NVRTC_INCLUDE_DIR})
  set_property(SOURCE device/cuda/nvrtc.cpp PROPERTY
    COMPILE_DEFINITIONS HUGONIOT_NVRTC_OF_BUILD="${NVRTC_LIBRARY}")
  set_property(SOURCE device/registry.cpp APPEND PROPERTY COMPILE_DEFINITIONS HUGONIOT_WITH_CUDA)
else()
  message(STATUS "Building without the CUDA back end")
endif()

if(HUGONIOT_HIP AND HIP_INCLUDE_DIR)
  target_sources(hugoniot PRIVATE device/hip/hip.cpp)
  target_include_directories(hugoniot SYSTEM PRIVATE ${HIP_INCLUDE_DIR})
  set_property(SOURCE device/hip/hip.cpp PROPERTY
    COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__ __HIP_DISABLE_CPP_FUNCTIONS__)
  set_property(SOURCE device/registry.cpp APPEND PROPERTY COMPILE_DEFINITIONS HUGONIOT_WITH_HIP)
else()
  message(STATUS "Building without the HIP back end")
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(hugoniot_cli ${cli_sources})
compile_by_folder(hugoniot_cli ${cli_sources})
set_target_properties(hugoniot_cli PROPERTIES OUTPUT_NAME hugoniot)
target_link_libraries(hugoniot_cli PRIVATE hugoniot hugoniot_internal CLI11::CLI11)
