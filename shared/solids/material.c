// The properties that say whether a thing is solid, and how.
#include <stdio.h>
#include <strings.h>

#include "shared/base/hash.h"
#include "shared/solids/state.h"

typedef struct {
    Builder *builder;
    Subject subject;
    MapProperties properties;
} Source;

static const MapProperty *find(const Source *source, const char *name) {
    const MapProperty *found = map_property(source->properties, name);
    for (uint32_t i = 0; !found && i < source->properties.count; i++) {
        const MapProperty *property = &source->properties.items[i];
        found = strcasecmp(property->name, name) == 0 ? property : NULL;
    }
    return found;
}

static bool refuse(const Source *source, const char *name, const char *wanted) {
    char problem[160];
    (void)snprintf(problem, sizeof problem, "the property '%s' is ignored; make it %s", name,
                   wanted);
    builder_warn(source->builder, source->subject, problem);
    return false;
}

// Plain decimals, since Tiled gives a new property the type "string" unless it is told otherwise.
static bool parse_number(const char *text, double *out) {
    double digits = 0;
    double divisor = 1;
    bool has_digit = false;
    bool in_fraction = false;
    for (text += strspn(text, " "); *text && *text != ' '; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (*text >= '0' && *text <= '9') {
            digits = digits * 10 + (*text - '0');
            divisor *= in_fraction ? 10 : 1;
            has_digit = true;
        } else {
            return false;
        }
    }
    *out = digits / divisor;
    return has_digit && text[strspn(text, " ")] == '\0';
}

static bool as_number(const MapProperty *property, double *out) {
    *out = property->number;
    return property->kind == MAP_VALUE_STRING
               ? parse_number(property->text, out)
               : property->kind == MAP_VALUE_INT || property->kind == MAP_VALUE_FLOAT;
}

static bool read_number(const Source *source, const char *name, double most, const char *wanted,
                        float *out) {
    const MapProperty *property = find(source, name);
    double value = 0;
    if (property && !(as_number(property, &value) && value >= 0 && value <= most)) {
        return refuse(source, name, wanted);
    }
    *out = (float)value;
    return property != NULL;
}

static bool read_switch(const Source *source, const char *name, bool *out) {
    const MapProperty *property = find(source, name);
    if (!property) {
        return false;
    }
    double value = property->number;
    if (property->kind == MAP_VALUE_STRING &&
        (strcasecmp(property->text, "true") == 0 || strcasecmp(property->text, "false") == 0)) {
        value = strcasecmp(property->text, "true") == 0;
    } else if (property->kind != MAP_VALUE_BOOL && !as_number(property, &value)) {
        return refuse(source, name, "true or false");
    }
    *out = value != 0;
    return true;
}

Material material_read(Builder *builder, Subject subject, MapProperties properties) {
    const Source source = {builder, subject, properties};
    Material material = {0};
    const MapProperty *category = find(&source, "category");
    if (category && (category->kind != MAP_VALUE_STRING ||
                     strlen(category->text) > SOLIDS_CATEGORY_BYTES_MAX)) {
        refuse(&source, "category", "a string of names from game.categories");
    } else if (category) {
        material.category = category->text;
        material.says |= SAYS_CATEGORY;
    }
    if (read_number(&source, "friction", 1e6, "a number from 0 to 1000000", &material.friction)) {
        material.says |= SAYS_FRICTION;
    }
    if (read_number(&source, "restitution", 10, "a number from 0 to 10", &material.restitution)) {
        material.says |= SAYS_RESTITUTION;
    }
    material.says |= read_switch(&source, "one_way", &material.one_way) ? SAYS_ONE_WAY : 0U;
    material.says |= read_switch(&source, "sensor", &material.sensor) ? SAYS_SENSOR : 0U;
    bool solid = false;
    material.forbidden = read_switch(&source, "solid", &solid) && !solid && !material.sensor;
    material.wanted = solid || material.one_way || material.sensor;
    return material;
}

Material material_merge(Material outer, Material inner) {
    return (Material){.category = inner.says & SAYS_CATEGORY ? inner.category : outer.category,
                      .friction = inner.says & SAYS_FRICTION ? inner.friction : outer.friction,
                      .restitution =
                          inner.says & SAYS_RESTITUTION ? inner.restitution : outer.restitution,
                      .one_way = inner.says & SAYS_ONE_WAY ? inner.one_way : outer.one_way,
                      .sensor = inner.says & SAYS_SENSOR ? inner.sensor : outer.sensor,
                      .wanted = inner.wanted || outer.wanted,
                      .forbidden = inner.forbidden || outer.forbidden,
                      .says = inner.says | outer.says};
}

Material material_settle(Material material) {
    const BodySettings usual = world_default_body().settings;
    const Material defaults = {.category = "",
                               .friction = usual.friction,
                               .restitution = usual.restitution,
                               .says = UINT32_MAX};
    return material_merge(defaults, material);
}

uint32_t material_hash(Material material, uint64_t start) {
    const float numbers[] = {material.friction + 0.0f,
                             material.restitution + 0.0f}; // No minus zero.
    const bool switches[] = {material.one_way, material.sensor, material.wanted,
                             material.forbidden};
    uint64_t hash = hash_add_bytes(hash_add(start, material.says), numbers, sizeof numbers);
    hash = hash_add_bytes(hash, switches, sizeof switches);
    if (material.says & SAYS_CATEGORY) {
        hash = hash_add_bytes(hash, material.category, strlen(material.category));
    }
    return (uint32_t)hash | 1;
}

bool material_equals(Material a, Material b) {
    return a.says == b.says && a.friction == b.friction && a.restitution == b.restitution &&
           a.one_way == b.one_way && a.sensor == b.sensor && a.wanted == b.wanted &&
           a.forbidden == b.forbidden &&
           (!(a.says & SAYS_CATEGORY) || strcmp(a.category, b.category) == 0);
}
