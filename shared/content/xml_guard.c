#include "shared/content/xml_guard.h"

#define XML_DTD // Expat declares its limits on entities only with this.
#include <expat.h>
#include <string.h>

#include "shared/content/xml.h"

static void stop(XmlGuard *guard, const char *fault) {
    guard->fault = fault;
    XML_StopParser(guard->parser, XML_FALSE);
}

static void on_attribute(void *context, const char *element, const char *name, const char *type,
                         const char *usual, int is_required) {
    (void)element, (void)name, (void)type, (void)usual, (void)is_required;
    XmlGuard *guard = context;
    if (++guard->attributes > XML_DECLARED_ATTRIBUTES_MAX) {
        stop(guard, "its DOCTYPE declares more than 32 attributes");
    }
}

static void on_entity(void *context, const char *name, int is_parameter, const char *text, int size,
                      const char *base, const char *system_id, const char *public_id,
                      const char *notation) {
    (void)name, (void)is_parameter, (void)base, (void)system_id, (void)public_id, (void)notation;
    XmlGuard *guard = context;
    if (text && memchr(text, '&', (size_t)size) &&
        ++guard->nesting_entities > XML_NESTING_ENTITIES_MAX) {
        stop(guard, "its DOCTYPE declares more than 64 entities that use others");
    }
}

void xml_guard_begin(XmlGuard *guard, XML_Parser parser) {
    *guard = (XmlGuard){.parser = parser};
    XML_SetUserData(parser, guard);
    XML_SetAttlistDeclHandler(parser, on_attribute);
    XML_SetEntityDeclHandler(parser, on_entity);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, XML_EXPANSION_BYTES);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 2);
}
