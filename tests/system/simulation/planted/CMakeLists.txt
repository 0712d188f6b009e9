# The target planted_bugs shows that the simulation can fail. Each bug is a changed copy of one
# source file, which the linker takes in place of the true one.
add_custom_target(planted_bugs)

function(plant name source sound faulty expected)
    set(here ${CMAKE_CURRENT_SOURCE_DIR})
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    add_custom_command(OUTPUT ${copy} DEPENDS ${PROJECT_SOURCE_DIR}/${source} plant.cmake VERBATIM
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/${source} -DOUTPUT=${copy}
                "-DSOUND=${sound}" "-DFAULTY=${faulty}" -P ${here}/plant.cmake)
    add_executable(with_${name} EXCLUDE_FROM_ALL ${copy} ../program/main.c)
    set_target_properties(with_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/run)
    target_link_libraries(with_${name} PRIVATE simulation_helpers)
    target_compile_options(with_${name} PRIVATE -w)
    add_custom_target(catch_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:with_${name}> -DNAME=${name}
                "-DEXPECTED=${expected}" -P ${here}/catch.cmake)
    add_dependencies(planted_bugs catch_${name})
endfunction()

plant(loss_ignored server/replicate/viewer.c
      "((uint64_t)ack.missing << 1 & needed) == 0" "true" "mirror of")
plant(frames_repeated server/host/input_queue.c
      "uint32_t i = queue->received - (message->first - 1)" "uint32_t i = 0" "applied twice")
plant(hold_dropped server/host/input_queue.c
      ".is_blank = queue->received == 0" ".is_blank = false" "held button")
plant(secret_kept_in_view server/replicate/interest.c
      "may_see(interest, review->ledger, slot)"
      "(was_in_view || may_see(interest, review->ledger, slot))" "hidden node")
plant(seats_swapped server/host/adoption.c
      "lodging.bookings[i]" "lodging.bookings[luggage->seat_count - 1 - i]" "seat")
