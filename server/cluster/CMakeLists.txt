add_module(cluster USES trust protocol base pthread ${CMAKE_DL_LIBS} PACKAGES libsodium jansson)
target_compile_definitions(cluster PRIVATE JUGGLER_AGONES=$<BOOL:${JUGGLER_AGONES}>)
if(JUGGLER_AGONES) # Only its headers: see libcurl.h.
    target_include_directories(cluster SYSTEM PRIVATE ${CURL_HEADERS})
endif()
