// Limits on what an XML file may declare in its DOCTYPE. Expat goes through every declared
// attribute at each element, and some of its versions recurse for each entity within an entity.
#pragma once

#include <stdint.h>

enum {
    XML_DECLARED_ATTRIBUTES_MAX = 32,
    XML_NESTING_ENTITIES_MAX = 64, // Those whose text refers to another.
};

typedef struct {
    struct XML_ParserStruct *parser;
    uint32_t attributes, nesting_entities;
    const char *fault; // Why it stopped the parser, or NULL.
} XmlGuard;

// Also limits how far entities expand. The guard becomes the parser's user data, so make it the
// first member of whatever the other handlers need.
void xml_guard_begin(XmlGuard *guard, struct XML_ParserStruct *parser);
