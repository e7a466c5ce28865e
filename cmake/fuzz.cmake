# Each tests/fuzz/fuzz_NAME.c is one libFuzzer program. They need clang, and a build folder of their own:
#
#   CC=clang cmake -S . -B build-fuzz -DSENSEWIRE_FUZZ=ON -DSENSEWIRE_SANITIZE=address,undefined
#   cmake --build build-fuzz --target fuzzers
#   build-fuzz/fuzz/fuzz_message -max_total_time=60
#
# Any other build with tests compiles them without linking, so that they keep up with the code.
option(SENSEWIRE_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)

if(SENSEWIRE_FUZZ)
  # clang takes an empty array's NULL + 0 for an overflow.
  target_compile_options(sensewire_internal PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
  add_custom_target(fuzzers)
  foreach(source IN LISTS fuzz_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    target_include_directories(${name} PRIVATE tests)
    target_link_libraries(${name} PRIVATE sensewire_internal)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY fuzz)
    add_dependencies(fuzzers ${name})
  endforeach()
elseif(SENSEWIRE_TESTS)
  add_library(fuzz_sources OBJECT ${fuzz_sources})
  target_include_directories(fuzz_sources PRIVATE tests)
  target_link_libraries(fuzz_sources PRIVATE sensewire_internal)
endif()
