# Copies SOURCE to OUTPUT, with the text SOUND changed to FAULTY.
file(READ ${SOURCE} text)
string(REPLACE "${SOUND}" "${FAULTY}" planted "${text}")
if(planted STREQUAL text)
    message(FATAL_ERROR "${SOURCE} no longer has \"${SOUND}\"; plant that bug in another way")
endif()
file(WRITE ${OUTPUT} "${planted}")
