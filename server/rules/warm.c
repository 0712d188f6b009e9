#include "server/rules/warm.h"

#include "server/rules/context.h"
#include "shared/base/warm.h"

void rules_warm(const Rules *rules) {
    warm_bytes(rules, offsetof(Rules, random));
    warm_bytes(&rules->category_count, offsetof(Rules, encoder) - offsetof(Rules, category_count));
    warm_bytes(rules->sandbox, 1);
}
