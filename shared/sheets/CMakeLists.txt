# Sheets are read with the parsers of "content", whose catalogue reads sheets, so they are one target.
file(GLOB sources CONFIGURE_DEPENDS *.c)
target_sources(content PRIVATE ${sources})
