// An XML file as a small, immutable tree. For numbers in it, see numeral.h.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

enum {
    XML_FILE_BYTES_MAX = 64 << 20,
    XML_TREE_BYTES_MAX = 512 << 20, // Room for four million elements with an attribute each.
    XML_DEPTH_MAX = 128,
    XML_EXPANSION_BYTES = 1 << 20, // Past this size, entities may at most double a file.
    XML_ROOT_BYTES = 64,
};

typedef struct XmlDocument XmlDocument;

typedef struct {
    const char *name;
    const char *value;
} XmlAttribute;

// All text is UTF-8, with '\n' for line ends.
typedef struct XmlElement {
    const char *name;
    const char *text; // What stands directly in it; never NULL. Mere space among children is "".
    const XmlAttribute *attributes;
    const struct XmlElement *first_child;
    const struct XmlElement *next; // Its next sibling.
    uint32_t text_size;
    uint32_t attribute_count;
    uint32_t child_count;
    uint32_t line;
} XmlElement;

// Takes a file's bytes as folder_read gives them: UTF-8 or UTF-16, with or without a byte order
// mark and whatever the file declares, or the one-byte encoding that it declares. No other file
// is ever opened. Messages begin "NAME:LINE: ". The caller owns `*out`, NULL on failure.
MUST_USE Status xml_parse(const void *bytes, size_t size, const char *name, XmlDocument **out,
                          Error *error);
void xml_destroy(XmlDocument *document); // Accepts NULL.

// Tells what a file is without reading on: false if it does not begin as XML does.
bool xml_root_name(const void *bytes, size_t size, char out[XML_ROOT_BYTES]);

// What these give lasts as long as the document. All but the first give NULL for what is absent,
// and accept NULL for the element.
const XmlElement *xml_root(const XmlDocument *document);
const char *xml_attribute(const XmlElement *element, const char *name);
const XmlElement *xml_child(const XmlElement *element, const char *name); // The first so named.
const XmlElement *xml_next(const XmlElement *element, const char *name);  // Among its siblings.
