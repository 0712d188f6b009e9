#include "server/check/findings.h"

#include <stdlib.h>
#include <string.h>

#include "server/sandbox/sandbox.h"
#include "shared/base/hash.h"

void findings_free(Findings *findings) {
    array_free(&findings->list);
}

FindingParts findings_split(const Error *error) {
    const char *message = error->message;
    const size_t size = strcspn(message, ":\n");
    FindingParts parts = {.text = message};
    if (message[size] != ':' || !memchr(message, '.', size)) {
        return parts;
    }
    char *rest = NULL;
    const unsigned long line = strtoul(message + size + 1, &rest, 10);
    const bool has_line = message[size + 1] != ' ' && *rest == ':';
    parts.file_size = (int)size;
    parts.line = has_line ? (uint32_t)line : 0;
    parts.text = has_line ? rest + 1 : message + size + 1;
    parts.text += *parts.text == ' ';
    return parts;
}

static uint64_t key_of(const Error *error) {
    Error first_line = *error;
    first_line.message[strcspn(first_line.message, "\n")] = '\0';
    const FindingParts parts = findings_split(&first_line);
    return hash_add_bytes(sandbox_problem_key(parts.text, ""), first_line.message,
                          (size_t)(parts.text - first_line.message));
}

void findings_add(Findings *findings, uint64_t key, int64_t tick, const Error *error) {
    key = key ? key : key_of(error);
    for (uint32_t index = 0; index < findings->list.count; index++) {
        if (findings->list.items[index].key == key) {
            return;
        }
    }
    if (findings->list.count == FINDINGS_MAX ||
        !array_push(&findings->list, (Finding){.key = key, .tick = tick, .error = *error})) {
        findings->overflowed = true;
    }
}
