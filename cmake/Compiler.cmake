set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE)

# A match must give the same bits everywhere, and a fused multiply-add rounds once where other
# processors round twice. Without errno, a square root is one instruction.
add_compile_options(-ffp-contract=off -fno-math-errno)
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wformat=2 -Wundef -Wstrict-prototypes)

# Tests are spared these: cmocka's macros convert everything.
set(STRICT_WARNINGS -Wconversion -Wmissing-prototypes -Wwrite-strings)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU") # clang would say this of every NAN and INFINITY.
    list(APPEND STRICT_WARNINGS -Wdouble-promotion)
endif()

if(JUGGLER_SANITIZE)
    add_compile_options(-fsanitize=${JUGGLER_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${JUGGLER_SANITIZE})
    find_program(MOLD mold) # There are hundreds of test programs to link.
    if(MOLD)
        add_link_options(-fuse-ld=mold)
    endif()
endif()
