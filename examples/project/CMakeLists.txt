# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.21)
project(calc C)

add_library(steps SHARED steps.c)
set_target_properties(steps PROPERTIES VERSION 1.0.0 SOVERSION 1)
add_executable(calc calc.c)
target_link_libraries(calc PRIVATE steps)
install(TARGETS calc steps)

find_package(hotorder QUIET)
if(hotorder_FOUND)
  hotorder_target(calc TRAIN calc 12 square halve negate sign hex decimal)
  hotorder_target(steps)
else()
  message(STATUS "hotorder is not installed, so the functions will not be ordered")
endif()
