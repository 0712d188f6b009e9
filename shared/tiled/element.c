#include "shared/tiled/element.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "shared/base/utf8.h"
#include "shared/content/numeral.h"

enum { WAY_BYTES = 256, EXCERPT_BYTES = 48 };

// Writes the way from `from` down to `wanted`, like ".layers[2].objects[0]".
static bool find_way(json_t *from, const json_t *wanted, char *way, size_t room) {
    void *member = json_object_iter(from);
    for (size_t i = 0; from != wanted && (member || i < json_array_size(from)); i++) {
        const size_t length =
            (size_t)(member ? snprintf(way, room, ".%s", json_object_iter_key(member))
                            : snprintf(way, room, "[%zu]", i));
        const size_t used = length < room ? length : 0;
        json_t *child = member ? json_object_iter_value(member) : json_array_get(from, i);
        if (find_way(child, wanted, way + used, room - used)) {
            return true;
        }
        member = member ? json_object_iter_next(from, member) : NULL;
    }
    *way = '\0';
    return from == wanted;
}

void element_fail(Loader *loader, Element element, Status status, const char *format, ...) {
    if (!loader_ok(loader)) {
        return;
    }
    char cause[ERROR_MESSAGE_BYTES], way[WAY_BYTES] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *path = element.source->path;
    if (element.xml) {
        error_format(loader->error, "%s:%u: %s", path, element.xml->line, cause);
    } else if (find_way(element.source->root.json, element.json, way, sizeof way) && *way) {
        error_format(loader->error, "%s: %s: %s", path, way + (*way == '.'), cause);
    } else {
        error_format(loader->error, "%s: %s", path, cause);
    }
    loader->status = status;
}

// The place of `word` in " a b c ", or -1.
static int find_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    for (int place = 0; words[1]; place++) {
        const char *end = strchr(++words, ' ');
        if ((size_t)(end - words) == length && strncasecmp(words, word, length) == 0) {
            return place;
        }
        words = end;
    }
    return -1;
}

static void expect(Loader *loader, Element element, const char *what, const char *known,
                   const char *name) {
    if (find_word(known, name) < 0) {
        loader_warn(loader, element.source->path, "\"%s\" in %s is not supported, and is ignored",
                    name, what);
    }
}

void element_expect(Loader *loader, Element element, const char *what, const char *known) {
    if (!loader->warn) {
        return;
    }
    if (element.xml) {
        for (uint32_t i = 0; i < element.xml->attribute_count; i++) {
            expect(loader, element, what, known, element.xml->attributes[i].name);
        }
        for (const XmlElement *child = element.xml->first_child; child; child = child->next) {
            expect(loader, element, what, known, child->name);
        }
    }
    for (void *member = json_object_iter(element.json); member;
         member = json_object_iter_next(element.json, member)) {
        expect(loader, element, what, known, json_object_iter_key(member));
    }
}

static json_t *json_at(Element element, const char *key) {
    json_t *value = key ? json_object_get(element.json, key) : element.json;
    return json_is_null(value) ? NULL : value;
}

Element element_child(Element element, const char *name) {
    return (Element){element.source, xml_child(element.xml, name), json_at(element, name), NULL};
}

ElementList element_list(Element element, const char *xml_name, const char *json_key) {
    ElementList list = {.parent = element, .name = xml_name};
    if (element.xml) {
        list.xml = xml_name ? xml_child(element.xml, xml_name) : element.xml->first_child;
    } else {
        list.parent.json = json_at(element, json_key);
        list.member = json_object_iter(list.parent.json);
    }
    return list;
}

bool element_next(Loader *loader, ElementList *list, Element *out) {
    json_t *items = list->parent.json;
    *out = (Element){.source = list->parent.source, .xml = list->xml};
    if (list->xml) {
        list->xml = list->name ? xml_next(list->xml, list->name) : list->xml->next;
    } else if (list->member) {
        out->json = json_object_iter_value(list->member);
        out->key = json_object_iter_key(list->member);
        list->member = json_object_iter_next(items, list->member);
    } else if (json_is_array(items)) {
        out->json = json_array_get(items, list->index++);
    } else if (items && !json_is_object(items)) {
        element_fail(loader, list->parent, STATUS_INVALID,
                     "a single value stands where a list belongs; save the file from Tiled");
    }
    return loader_ok(loader) && element_exists(*out);
}

uint32_t element_count(Loader *loader, ElementList list) {
    uint32_t count = 0;
    for (Element element; element_next(loader, &list, &element);) {
        count++;
    }
    return count;
}

const char *element_peek(Element element, const char *key) {
    return element.xml && key ? xml_attribute(element.xml, key)
                              : json_string_value(json_at(element, key));
}

bool element_has(Element element, const char *key) {
    const char *text = element_peek(element, key);
    return text ? *text != '\0' : json_at(element, key) != NULL;
}

static void refuse(Loader *loader, Element element, const char *key, const char *wanted) {
    const char *text = element_peek(element, key);
    char *dumped = text ? NULL : json_dumps(json_at(element, key), JSON_ENCODE_ANY | JSON_COMPACT);
    char excerpt[EXCERPT_BYTES] = "";
    if (text || dumped) {
        utf8_copy(excerpt, sizeof excerpt, text ? text : dumped);
    }
    free(dumped);
    element_fail(loader, element, STATUS_INVALID, "%s is \"%s\"; use %s", key ? key : "the value",
                 excerpt, wanted);
}

const char *element_text(Loader *loader, Element element, const char *key, const char *otherwise) {
    if (!element_has(element, key)) {
        return otherwise;
    }
    const json_t *value = json_at(element, key);
    if (json_is_integer(value)) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return loader_keep(loader, digits);
    }
    if (value && !json_is_string(value)) {
        refuse(loader, element, key, "text in quotes");
    }
    return loader_keep(loader, element_peek(element, key));
}

double element_number(Loader *loader, Element element, const char *key, double otherwise,
                      double min, double max) {
    double number = 0;
    const bool is_number = element.xml ? numeral_parse(element_peek(element, key), &number)
                                       : numeral_from_json(json_at(element, key), &number);
    if (is_number && number >= min && number <= max) {
        return number;
    }
    if (element_has(element, key)) {
        char wanted[80] = "a number";
        if (is_number) {
            snprintf(wanted, sizeof wanted, "a number from %.0f to %.0f", min, max);
        }
        refuse(loader, element, key, wanted);
    }
    return otherwise;
}

double element_pixels(Loader *loader, Element element, const char *key, double otherwise) {
    return element_number(loader, element, key, otherwise, -MAP_PIXELS_MAX, MAP_PIXELS_MAX);
}

uint32_t element_whole(Loader *loader, Element element, const char *key, uint32_t otherwise,
                       uint32_t max) {
    const double number = element_number(loader, element, key, otherwise, 0, max);
    if (number != floor(number)) {
        refuse(loader, element, key, "a whole number");
    }
    return (uint32_t)number;
}

bool element_flag(Loader *loader, Element element, const char *key, bool otherwise) {
    bool flag = otherwise;
    const bool is_flag = element.xml ? numeral_parse_flag(element_peek(element, key), &flag)
                                     : numeral_flag_from_json(json_at(element, key), &flag);
    if (!is_flag && element_has(element, key)) {
        refuse(loader, element, key, "true or false");
    }
    return flag;
}

uint32_t element_color(Loader *loader, Element element, const char *key, uint32_t otherwise) {
    if (!element_has(element, key)) {
        return otherwise;
    }
    const char *text = element_peek(element, key);
    text = text ? text + (*text == '#') : "";
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] != '\0' || (digits != 6 && digits != 8)) {
        refuse(loader, element, key, "a colour like #RRGGBB or #AARRGGBB");
        return otherwise;
    }
    const uint32_t written = (uint32_t)strtoul(text, NULL, 16);
    return written << 8 | (digits == 8 ? written >> 24 : 0xFF);
}

uint32_t element_choice(Loader *loader, Element element, const char *key, const char *words) {
    if (!element_has(element, key)) {
        return 0;
    }
    const char *word = element_peek(element, key);
    if (!word) {
        refuse(loader, element, key, "a word in quotes");
        return 0;
    }
    const int place = find_word(words, word);
    if (place < 0) {
        loader_warn(loader, element.source->path, "%s \"%s\" is not supported, and is read as %.*s",
                    key, word, (int)strcspn(words + 1, " "), words + 1);
    }
    return place < 0 ? 0 : (uint32_t)place;
}

const char *element_class(Loader *loader, Element element, const char *otherwise) {
    return element_text(loader, element, element_has(element, "class") ? "class" : "type",
                        otherwise);
}

const FolderFile *element_file(Loader *loader, Element element, const char *key) {
    const char *written = element_peek(element, key);
    const FolderFile *file = written ? loader_find(loader, element.source->path, written) : NULL;
    if (!file) {
        element_fail(loader, element, STATUS_NOT_FOUND,
                     "\"%s\" is not in the folder; put it there, and point the map to it in Tiled",
                     written ? written : key);
    }
    return loader_ok(loader) ? file : NULL;
}
