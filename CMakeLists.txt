cmake_minimum_required(VERSION 3.25)
project(Juggler VERSION 0.1.0 LANGUAGES C)

option(JUGGLER_CLIENT "Build the client, which needs SDL2" ON)
option(JUGGLER_TESTS "Build the tests" OFF)
option(JUGGLER_BENCH "Build the benchmarks" OFF)
option(JUGGLER_WIDE_VECTORS "Let the solver use AVX2 where the processor has it" ON)
set(JUGGLER_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)

add_module_folders(shared protocol server)
if(JUGGLER_CLIENT)
    add_module_folders(client)
endif()

if(JUGGLER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(JUGGLER_BENCH)
    add_subdirectory(tests/bench)
endif()
