# A project of its own, which scripts/hashes.sh builds with each compiler: juggler-server with no
# verb but `run`, and so without the code for hosting.
cmake_minimum_required(VERSION 3.25)
project(JugglerHashes LANGUAGES C)

get_filename_component(root ../.. ABSOLUTE)
add_subdirectory(${root} juggler EXCLUDE_FROM_ALL)

file(CONFIGURE OUTPUT main.c CONTENT [[
#include "server/program/run.h"
int main(int argc, char **argv) { return run_main(argc - 1, argv + 1); }
]])
add_executable(player ${PROJECT_BINARY_DIR}/main.c ${root}/server/program/run.c)
target_link_libraries(player record saves match base)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_directory_property(value DIRECTORY ${root} ${property})
    set_property(TARGET player PROPERTY ${property} ${value})
endforeach()
