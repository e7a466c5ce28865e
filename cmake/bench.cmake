# Each bench/NAME.c is one program, built on request: `cmake --build build --target NAME` gives build/bench/NAME.
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS bench_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE sensewire_internal)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
endforeach()
