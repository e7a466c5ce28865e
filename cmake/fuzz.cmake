# Each tests/fuzz/fuzz_NAME.c is one libFuzzer program, with its seeds in tests/fuzz/seeds/NAME. For a long run,
# guided by coverage, they need clang and a build folder of their own:
#
#   CC=clang cmake -S . -B build-fuzz -DSENSEWIRE_FUZZ=ON -DSENSEWIRE_SANITIZE=address,undefined
#   cmake --build build-fuzz --target fuzzers
#   mkdir corpus && build-fuzz/fuzz/fuzz_input corpus tests/fuzz/seeds/input -max_total_time=600
#
# Given libFuzzer's archive, any other build links them too. They then mutate their seeds without a guide, which
# is how `.ci/run fuzz` uses the sanitizer build that it has already. Otherwise they are only compiled, so that
# they keep up with the code.
option(SENSEWIRE_FUZZ "Build the libFuzzer targets with coverage (needs clang)" OFF)
set(SENSEWIRE_LIBFUZZER "" CACHE FILEPATH "libFuzzer's archive, to link the targets without coverage")
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)

if(SENSEWIRE_FUZZ)
  # clang takes an empty array's NULL + 0 for an overflow.
  target_compile_options(sensewire_internal PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
elseif(NOT SENSEWIRE_TESTS)
  return()
endif()

add_custom_target(fuzzers DEPENDS sensewire) # Which makes some of the seeds.
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_library(${name}_object OBJECT ${source})
  target_include_directories(${name}_object PRIVATE tests)
  target_link_libraries(${name}_object PUBLIC sensewire_internal)
  if(SENSEWIRE_FUZZ OR SENSEWIRE_LIBFUZZER)
    add_executable(${name} EXCLUDE_FROM_ALL)
    target_link_libraries(${name} PRIVATE ${name}_object)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY fuzz)
    add_dependencies(fuzzers ${name})
  endif()
  if(SENSEWIRE_FUZZ)
    target_compile_options(${name}_object PRIVATE -fsanitize=fuzzer)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  elseif(SENSEWIRE_LIBFUZZER)
    target_link_libraries(${name} PRIVATE ${SENSEWIRE_LIBFUZZER} -l:libstdc++.so.6)
  endif()
endforeach()
