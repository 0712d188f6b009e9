# Runs PROGRAM, which has the bug NAME, and fails unless some seed reports what matches EXPECTED.
execute_process(COMMAND ${PROGRAM} --seeds 40 OUTPUT_QUIET ERROR_VARIABLE said)
if(NOT said MATCHES "seed [0-9]+, at [^\n]*(${EXPECTED})[^\n]*")
    message(FATAL_ERROR "the bug ${NAME} was not caught as \"${EXPECTED}\": ${said}")
endif()
message(NOTICE "${NAME}: ${CMAKE_MATCH_0}")
