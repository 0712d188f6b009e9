#include "shared/content/xml.h"

#include <expat.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/array.h"
#include "shared/base/utf8.h"
#include "shared/content/xml_guard.h"

enum { BLOCK_BYTES = 32 << 10, ROOT_SEARCH_BYTES = 64 << 10 };

typedef struct Block {
    struct Block *older;
    size_t used, size;
    char bytes[];
} Block;

struct XmlDocument {
    Block *block;
    size_t size;
    const XmlElement *root;
};

typedef struct {
    XmlElement *element, *last_child;
    uint32_t text_start;
} Open;

typedef struct {
    XmlGuard guard;
    XmlDocument *document;
    ARRAY(char) text; // Of all the open elements, the innermost last.
    Open open[XML_DEPTH_MAX];
    uint32_t depth;
    uint32_t skipped_lines;
    Status status;
    Error *error;
    char *root_name; // Set if nothing else is wanted.
} Builder;

static uint32_t current_line(const Builder *builder) {
    return (uint32_t)XML_GetCurrentLineNumber(builder->guard.parser) + builder->skipped_lines;
}

static void stop(Builder *builder, Status status) {
    builder->status = status;
    XML_StopParser(builder->guard.parser, XML_FALSE);
}

static void *take(Builder *builder, size_t wanted) {
    XmlDocument *document = builder->document;
    const size_t size = (wanted + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (!document->block || size > document->block->size - document->block->used) {
        const size_t room = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        document->size += room;
        Block *block = document->size <= XML_TREE_BYTES_MAX ? malloc(sizeof *block + room) : NULL;
        if (!block) {
            stop(builder, error_set(builder->error, STATUS_FULL,
                                    "its elements do not fit in %d MB of memory; split the file",
                                    XML_TREE_BYTES_MAX >> 20));
            return NULL;
        }
        *block = (Block){.older = document->block, .size = room};
        document->block = block;
    }
    document->block->used += size;
    return document->block->bytes + document->block->used - size;
}

static const char *keep(Builder *builder, const char *text, size_t size) {
    char *copy = take(builder, size + 1);
    if (!copy) {
        return "";
    }
    memcpy(copy, text, size);
    copy[size] = 0;
    return copy;
}

static void adopt(Builder *builder, XmlElement *element) {
    if (builder->depth == 0) {
        builder->document->root = element;
        return;
    }
    Open *parent = &builder->open[builder->depth - 1];
    *(parent->last_child ? &parent->last_child->next : &parent->element->first_child) = element;
    parent->last_child = element;
    parent->element->child_count++;
}

static void on_start(void *context, const char *name, const char **pairs) {
    Builder *builder = context;
    if (builder->root_name) {
        utf8_copy(builder->root_name, XML_ROOT_BYTES, name);
        XML_StopParser(builder->guard.parser, XML_FALSE);
        return;
    }
    if (builder->depth == XML_DEPTH_MAX) {
        stop(builder, error_set(builder->error, STATUS_FULL,
                                "elements are nested more than %d deep", XML_DEPTH_MAX));
        return;
    }
    size_t count = 0;
    while (pairs[2 * count]) {
        count++;
    }
    XmlElement *element = take(builder, sizeof *element + count * sizeof(XmlAttribute));
    if (!element) {
        return;
    }
    XmlAttribute *attributes = (XmlAttribute *)(element + 1);
    for (size_t i = 0; i < count; i++) {
        attributes[i].name = keep(builder, pairs[2 * i], strlen(pairs[2 * i]));
        attributes[i].value = keep(builder, pairs[2 * i + 1], strlen(pairs[2 * i + 1]));
    }
    *element = (XmlElement){.name = keep(builder, name, strlen(name)),
                            .text = "",
                            .attributes = attributes,
                            .attribute_count = (uint32_t)count,
                            .line = current_line(builder)};
    adopt(builder, element);
    builder->open[builder->depth++] = (Open){.element = element, .text_start = builder->text.count};
}

static bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static size_t leading_space(const char *text, size_t size) {
    size_t count = 0;
    while (count < size && is_space(text[count])) {
        count++;
    }
    return count;
}

static void on_end(void *context, const char *name) {
    (void)name;
    Builder *builder = context;
    if (builder->status != STATUS_OK || builder->root_name) {
        return;
    }
    const Open *open = &builder->open[--builder->depth];
    const uint32_t size = builder->text.count - open->text_start;
    builder->text.count = open->text_start;
    if (size == 0) {
        return;
    }
    const char *text = builder->text.items + open->text_start;
    if (!open->last_child || leading_space(text, size) < size) {
        open->element->text = keep(builder, text, size);
        open->element->text_size = size;
    }
}

static void on_text(void *context, const char *text, int size) {
    Builder *builder = context;
    if (!array_reserve(&builder->text, builder->text.count + (size_t)size + 1)) {
        stop(builder, error_set(builder->error, STATUS_NO_MEMORY, "no memory for its text"));
        return;
    }
    memcpy(builder->text.items + builder->text.count, text, (size_t)size);
    builder->text.count += (uint32_t)size;
}

static int on_outside_entity(XML_Parser parser, const char *context, const char *base,
                             const char *system_id, const char *public_id) {
    (void)context, (void)base, (void)public_id;
    Builder *builder = XML_GetUserData(parser);
    builder->status =
        error_set(builder->error, STATUS_INVALID,
                  "an entity stands for the file \"%.200s\"; write its text here", system_id);
    return XML_STATUS_ERROR;
}

static void on_unknown_entity(void *context, const char *name, int is_parameter) {
    Builder *builder = context;
    if (!is_parameter) {
        stop(builder, error_set(builder->error, STATUS_INVALID,
                                "&%.60s; means nothing; write the character itself", name));
    }
}

static int on_unknown_encoding(void *context, const char *name, XML_Encoding *encoding) {
    (void)context;
    iconv_t converter = iconv_open("UTF-16LE", name);
    if ((intptr_t)converter == -1) {
        return XML_STATUS_ERROR;
    }
    for (int i = 0; i < 256; i++) {
        uint8_t byte = (uint8_t)i, unit[2] = {0};
        char *from = (char *)&byte, *to = (char *)unit;
        size_t left = 1, room = sizeof unit;
        iconv(converter, &from, &left, &to, &room);
        iconv(converter, NULL, NULL, &to, &room);
        encoding->map[i] = room == 0 ? unit[0] | unit[1] << 8 : -1;
    }
    iconv_close(converter);
    return XML_STATUS_OK;
}

// An editor that changes a file's encoding leaves its declaration as it was, so the bytes decide.
static const char *evident_encoding(const char *text, size_t size) {
    if (size >= 2 && (!text[0] || !text[1] || memcmp(text, "\xFF\xFE", 2) == 0 ||
                      memcmp(text, "\xFE\xFF", 2) == 0)) {
        return "UTF-16";
    }
    return utf8_is_valid(text, size) ? "UTF-8" : NULL;
}

static void explain(Builder *builder) {
    const enum XML_Error code = XML_GetErrorCode(builder->guard.parser);
    if (builder->guard.fault) {
        builder->status =
            error_set(builder->error, STATUS_FULL, "%s; remove the DOCTYPE", builder->guard.fault);
    } else if (code == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
        builder->status = error_set(builder->error, STATUS_FULL,
                                    "its entities expand too far; write their text out");
    } else if (code == XML_ERROR_NO_ELEMENTS && builder->depth > 0) {
        builder->status = error_set(builder->error, STATUS_INVALID,
                                    "the file ends inside <%.60s>; save or export it again",
                                    builder->open[builder->depth - 1].element->name);
    } else {
        builder->status =
            error_set(builder->error, STATUS_INVALID,
                      "damaged XML at column %lu: %s; mend it or export it again",
                      (unsigned long)XML_GetCurrentColumnNumber(builder->guard.parser) + 1,
                      XML_ErrorString(code));
    }
}

static Status run(Builder *builder, const char *text, size_t size, const char *encoding,
                  const char *name) {
    if (!encoding || strcmp(encoding, "UTF-16") != 0) { // Pasting leaves space before "<?xml".
        for (size_t left = leading_space(text, size); left > 0; left--, size--) {
            builder->skipped_lines += *text++ == '\n';
        }
    }
    XML_Parser parser = XML_ParserCreate(encoding);
    if (!parser) {
        return error_set(builder->error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
    }
    xml_guard_begin(&builder->guard, parser);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    XML_SetExternalEntityRefHandler(parser, on_outside_entity);
    XML_SetSkippedEntityHandler(parser, on_unknown_entity);
    XML_SetUnknownEncodingHandler(parser, on_unknown_encoding, NULL);
    if (XML_Parse(parser, text, (int)size, XML_TRUE) != XML_STATUS_OK &&
        builder->status == STATUS_OK) {
        explain(builder);
    }
    if (builder->status != STATUS_OK) {
        error_format_prefix(builder->error, "%s:%u: ", name, current_line(builder));
    }
    XML_ParserFree(parser);
    array_free(&builder->text);
    return builder->status;
}

Status xml_parse(const void *bytes, size_t size, const char *name, XmlDocument **out,
                 Error *error) {
    *out = NULL;
    if (size > XML_FILE_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "%s: it is over %d MB; split it", name,
                         XML_FILE_BYTES_MAX >> 20);
    }
    Builder builder = {.document = calloc(1, sizeof(XmlDocument)), .error = error};
    if (!builder.document) {
        return error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
    }
    const Status status = run(&builder, bytes, size, evident_encoding(bytes, size), name);
    if (status != STATUS_OK) {
        xml_destroy(builder.document);
        return status;
    }
    *out = builder.document;
    return STATUS_OK;
}

void xml_destroy(XmlDocument *document) {
    while (document && document->block) {
        Block *block = document->block;
        document->block = block->older;
        free(block);
    }
    free(document);
}

bool xml_root_name(const void *bytes, size_t size, char out[XML_ROOT_BYTES]) {
    const char *text = bytes;
    size_t start = size < ROOT_SEARCH_BYTES ? size : ROOT_SEARCH_BYTES;
    for (int i = 0; i < 4 && start < size && (text[start] & 0xC0) == 0x80; i++) {
        start--; // So as not to cut a character.
    }
    Error ignored;
    Builder builder = {.error = &ignored, .root_name = out};
    out[0] = 0;
    run(&builder, text, start, evident_encoding(text, start), "");
    return out[0] != 0;
}

const XmlElement *xml_root(const XmlDocument *document) {
    return document->root;
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (uint32_t i = 0; element && i < element->attribute_count; i++) {
        if (strcmp(element->attributes[i].name, name) == 0) {
            return element->attributes[i].value;
        }
    }
    return NULL;
}

static const XmlElement *first_named(const XmlElement *element, const char *name) {
    while (element && strcmp(element->name, name) != 0) {
        element = element->next;
    }
    return element;
}

const XmlElement *xml_child(const XmlElement *element, const char *name) {
    return element ? first_named(element->first_child, name) : NULL;
}

const XmlElement *xml_next(const XmlElement *element, const char *name) {
    return element ? first_named(element->next, name) : NULL;
}
