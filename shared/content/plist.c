#include "shared/content/plist.h"

#include <string.h>

#include "shared/content/numeral.h"
#include "shared/content/xml.h"

typedef struct {
    const char *name;
    uint32_t value_count;
    Status status;
    Error *error;
} Conversion;

static json_t *convert(Conversion *conversion, const XmlElement *element, int depth);

static json_t *refuse(Conversion *conversion, const XmlElement *element, Status status,
                      const char *cause) {
    conversion->status =
        error_set(conversion->error, status, "%s:%u: <%.40s>%.60s %s", conversion->name,
                  element->line, element->name, element->text, cause);
    return NULL;
}

static bool is(const XmlElement *element, const char *name) {
    return strcmp(element->name, name) == 0;
}

static json_t *convert_dict(Conversion *conversion, const XmlElement *element, int depth) {
    json_t *object = json_object();
    for (const XmlElement *key = element->first_child; key; key = key->next->next) {
        if (!is(key, "key") || !key->next || is(key->next, "key")) {
            json_decref(object);
            return refuse(conversion, key, STATUS_INVALID,
                          "stands alone; in a <dict>, give each <key> one value");
        }
        if (json_object_set_new(object, key->text, convert(conversion, key->next, depth + 1))) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static json_t *convert_array(Conversion *conversion, const XmlElement *element, int depth) {
    json_t *array = json_array();
    for (const XmlElement *item = element->first_child; item; item = item->next) {
        if (json_array_append_new(array, convert(conversion, item, depth + 1))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *convert(Conversion *conversion, const XmlElement *element, int depth) {
    if (depth >= PLIST_DEPTH_MAX) {
        return refuse(conversion, element, STATUS_FULL, "is nested more than 64 deep");
    }
    if (++conversion->value_count > PLIST_VALUES_MAX) {
        return refuse(conversion, element, STATUS_FULL,
                      "is past two million values; split the file");
    }
    if (is(element, "dict")) {
        return convert_dict(conversion, element, depth);
    }
    if (is(element, "array")) {
        return convert_array(conversion, element, depth);
    }
    if (is(element, "string") || is(element, "data") || is(element, "date")) {
        return json_stringn(element->text, element->text_size);
    }
    if (is(element, "true") || is(element, "false")) {
        return json_boolean(is(element, "true"));
    }
    if (!is(element, "integer") && !is(element, "real")) {
        return refuse(conversion, element, STATUS_INVALID, "is no value of a property list");
    }
    int64_t whole = 0;
    if (is(element, "integer") &&
        numeral_parse_whole(element->text, -(1LL << 53), 1LL << 53, &whole)) {
        return json_integer(whole);
    }
    double number = 0; // Which is how cocos2d reads an empty one.
    return element->text_size == 0 || numeral_parse(element->text, &number)
               ? json_real(number)
               : refuse(conversion, element, STATUS_INVALID, "is not a number; write one");
}

Status plist_parse(const void *bytes, size_t size, const char *name, json_t **out, Error *error) {
    *out = NULL;
    if (size >= 6 && memcmp(bytes, "bplist", 6) == 0) {
        return plist_parse_binary(bytes, size, name, out, error);
    }
    XmlDocument *document = NULL;
    Conversion conversion = {.name = name, .error = error};
    conversion.status = xml_parse(bytes, size, name, &document, error);
    if (conversion.status != STATUS_OK) {
        return conversion.status;
    }
    const XmlElement *root = xml_root(document);
    if (is(root, "plist") && root->child_count != 1) {
        refuse(&conversion, root, STATUS_INVALID, "must hold one value, such as a <dict>");
    } else {
        *out = convert(&conversion, is(root, "plist") ? root->first_child : root, 0);
    }
    xml_destroy(document);
    return *out || conversion.status != STATUS_OK
               ? conversion.status
               : error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
}
