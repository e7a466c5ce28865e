cmake_minimum_required(VERSION 3.18)
project(sensewire_example LANGUAGES C)

find_package(sensewire 0.2 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE sensewire::sensewire)
