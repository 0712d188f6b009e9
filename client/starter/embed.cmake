# cmake -DROOT=source -DFILES=a;b -DOUTPUT=files.c -P embed.cmake: writes the table TEMPLATE_FILES.
foreach(file IN LISTS FILES)
    file(RELATIVE_PATH path "${ROOT}" "${file}")
    string(REGEX REPLACE "^(templates/game|docs)/(.*)" "\\2" path "${path}")
    string(MAKE_C_IDENTIFIER "file_${path}" array)
    file(READ "${file}" bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char ${array}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${path}\", ${array}, sizeof ${array}},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"client/starter/template.h\"\n${arrays}"
                       "const TemplateFile TEMPLATE_FILES[] = {\n${rows}    {0},\n};\n")
