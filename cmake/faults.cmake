# A library that tests preload into the program to make its disk fail. It is built beside the program.
if(SENSEWIRE_TESTS)
  add_library(faults MODULE tests/faults/faults.c)
  target_compile_options(faults PRIVATE -fno-sanitize=all)
  target_link_options(faults PRIVATE -fno-sanitize=all)
  add_dependencies(sensewire faults)
endif()
