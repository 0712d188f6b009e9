cmake_minimum_required(VERSION 3.25)
project(Juggler VERSION 0.1.0 LANGUAGES C)

option(JUGGLER_CLIENT "Build the client, if SDL2 is there" ON)
option(JUGGLER_AGONES "Let servers join an Agones fleet, if libcurl's headers are there" ON)
option(JUGGLER_TESTS "Build the tests" OFF)
option(JUGGLER_FUZZ "Link the fuzz targets among the tests with libFuzzer" OFF)
option(JUGGLER_BENCH "Build the benchmarks" OFF)
option(JUGGLER_WIDE_VECTORS "Let physics use AVX2 where the processor has it" ON)
set(JUGGLER_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize=")

include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)

if(JUGGLER_CLIENT)
    pkg_check_modules(CLIENT_LIBRARIES QUIET sdl2 SDL2_image SDL2_mixer SDL2_ttf)
    if(NOT CLIENT_LIBRARIES_FOUND)
        message(NOTICE "Building the server and the load tester only. For the client, install "
                       "SDL2, SDL2_image, SDL2_mixer and SDL2_ttf, and run cmake again.")
        set(JUGGLER_CLIENT OFF) # Not in the cache, so that the next run looks again.
    endif()
endif()

if(JUGGLER_AGONES)
    find_path(CURL_HEADERS curl/curl.h)
    if(NOT CURL_HEADERS)
        message(NOTICE "Building without the gateway and Agones. For those, install libcurl's "
                       "headers, and run cmake again.")
        set(JUGGLER_AGONES OFF)
    endif()
endif()

# The load tester needs the parts of the client that have no SDL; the others check JUGGLER_CLIENT.
add_module_folders(shared protocol server client)
include(cmake/Install.cmake)

if(JUGGLER_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(JUGGLER_BENCH)
    add_subdirectory(tests/bench)
endif()
