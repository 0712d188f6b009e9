// One view of an XML element and a JSON object, so that a single reader serves both of Tiled's
// syntaxes. An element that does not exist has no attributes and no children.
#pragma once

#include "shared/content/xml.h"
#include "shared/tiled/loader.h"

typedef struct Source Source;

typedef struct {
    const Source *source;
    const XmlElement *xml;
    json_t *json;
    const char *key; // If it was listed from a JSON object and not an array.
} Element;

// An open file. It stays where it is, because its elements point to it.
struct Source {
    const char *path;
    MapFileKind kind;
    XmlDocument *document;
    Element root; // Does not exist after a failure.
};

void source_open(Loader *loader, const FolderFile *file, Source *out);
void source_close(Source *source);

// The file that the attribute `key` names. If there is none it fails, and gives NULL.
const FolderFile *element_file(Loader *loader, Element element, const char *key);

// Begins the message with the file and the line, or in JSON the way to the element.
void element_fail(Loader *loader, Element element, Status status, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Warns of each attribute and child that is not among `known`, which is like " a b c ".
void element_expect(Loader *loader, Element element, const char *what, const char *known);

static inline bool element_exists(Element element) {
    return element.xml || element.json;
}

Element element_child(Element element, const char *name);

typedef struct {
    Element parent;
    const char *name;
    const XmlElement *xml;
    void *member;
    size_t index;
} ElementList;

// The children called `xml_name` (all, if NULL), or the items under `json_key`.
ElementList element_list(Element element, const char *xml_name, const char *json_key);
bool element_next(Loader *loader, ElementList *list, Element *out); // False after a failure.
uint32_t element_count(Loader *loader, ElementList list);

// Attributes. A NULL key means the JSON value itself. One that is absent gives `otherwise`, and so
// does a wrong one, after failing.
bool element_has(Element element, const char *key);         // Empty text counts as absent.
const char *element_peek(Element element, const char *key); // Borrowed; NULL unless it is text.
const char *element_text(Loader *loader, Element element, const char *key, const char *otherwise);
double element_number(Loader *loader, Element element, const char *key, double otherwise,
                      double min, double max);
double element_pixels(Loader *loader, Element element, const char *key, double otherwise);
uint32_t element_whole(Loader *loader, Element element, const char *key, uint32_t otherwise,
                       uint32_t max);
bool element_flag(Loader *loader, Element element, const char *key, bool otherwise);
uint32_t element_color(Loader *loader, Element element, const char *key, uint32_t otherwise);

// The word's place in `words`, which is like " a b c ". 0 if absent, or, with a warning, unknown.
uint32_t element_choice(Loader *loader, Element element, const char *key, const char *words);

// "class", or "type" as objects and tiles have it in every version but 1.9.
const char *element_class(Loader *loader, Element element, const char *otherwise);
