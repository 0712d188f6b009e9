# cmake -DFILES=a;b -DOUTPUT=files.c -P embed.cmake: writes the files as the table DASHBOARD_FILES.
set(type.html "text/html; charset=utf-8")
set(type.css "text/css; charset=utf-8")
set(type.js "text/javascript; charset=utf-8")
set(type.svg "image/svg+xml")

foreach(file IN LISTS FILES)
    get_filename_component(name "${file}" NAME)
    get_filename_component(extension "${file}" LAST_EXT)
    string(MAKE_C_IDENTIFIER "${name}" array)
    set(path "/dashboard/${name}")
    if(name STREQUAL "index.html")
        set(path "/")
    endif()
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${path}\", \"${type${extension}}\", ${array}, sizeof ${array}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"server/dashboard/dashboard.h\"\n${arrays}"
                       "const DashboardFile DASHBOARD_FILES[] = {\n${rows}    {0},\n};\n")
