find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests ${sources})
compile_by_folder(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE hugoniot hugoniot_internal GTest::gtest_main)
target_compile_options(unit_tests PRIVATE -O1)
add_test(NAME unit COMMAND unit_tests)
