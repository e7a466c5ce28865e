cmake_minimum_required(VERSION 3.18)
project(sensewire VERSION 0.2.0 LANGUAGES C DESCRIPTION "Learns word senses from a stream of news")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF) # GNU mode fuses multiply-adds, which would change results between builds.
set(CMAKE_C_FLAGS_RELEASE "-O3 -g1") # Assertions stay on.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(SENSEWIRE_TESTS "Build the tests" ON)
option(SENSEWIRE_WERROR "Treat warnings as errors" OFF)
option(SENSEWIRE_SIMD "Build the vector kernels, which are chosen at run time" ON)
set(SENSEWIRE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
                    -fno-math-errno -fvisibility=hidden -ffunction-sections $<$<BOOL:${SENSEWIRE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE SENSEWIRE_VERSION="${PROJECT_VERSION}"
                        SENSEWIRE_SIMD=$<BOOL:${SENSEWIRE_SIMD}>)
add_link_options(-Wl,--as-needed -Wl,--gc-sections)
if(SENSEWIRE_SANITIZE)
  add_compile_options(-O2 -fsanitize=${SENSEWIRE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SENSEWIRE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET openblas libxxhash icu-uc icu-i18n json-c libarchive zlib libxml-2.0
                  libexttextcat sqlite3 libzmq libcurl libmicrohttpd libnats libzstd libbrotlidec)

# Everything but the command line and the public library's own names.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE outer_sources CONFIGURE_DEPENDS src/cli/*.c src/serve/api/*.c)
list(REMOVE_ITEM library_sources ${outer_sources})
add_library(sensewire_internal STATIC ${library_sources})
target_include_directories(sensewire_internal PUBLIC src include)
target_link_libraries(sensewire_internal PUBLIC PkgConfig::LIBS PkgConfig::MSGPACK Threads::Threads m)

# Each src/cli/verbs/verb_NAME.c defines `const verb verb_NAME`; the table of verbs is the list of those files.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS src/cli/*.c)
set(verb_list "")
foreach(source IN LISTS cli_sources)
  if(source MATCHES "/verb_([a-z_]+)\\.c$")
    string(APPEND verb_list "VERB(${CMAKE_MATCH_1})\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/verbs.inc CONTENT "${verb_list}")
add_executable(sensewire ${cli_sources})
target_include_directories(sensewire PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(sensewire PRIVATE sensewire_internal)

if(SENSEWIRE_TESTS)
  enable_testing()
endif()

# One file for each further job: tests, benchmarks, fuzzers, packaging.
file(GLOB parts CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
