#include "server/rules/source_words.h"

#include <stdio.h>
#include <string.h>

static bool is_in_names(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

// The first whole `word` from `at` on, or NULL.
static const char *find_word(const SandboxFile *file, const char *at, const char *word) {
    const size_t size = strlen(word);
    const char *end = file->text + file->size;
    for (; size > 0 && (at = memmem(at, (size_t)(end - at), word, size)); at += size) {
        if ((at == file->text || !is_in_names(at[-1])) &&
            (at + size == end || !is_in_names(at[size]))) {
            return at;
        }
    }
    return NULL;
}

size_t source_words_count(const RulesSource *source, const char *word) {
    size_t count = 0;
    for (size_t index = 0; index < source->file_count; index++) {
        const SandboxFile *file = &source->files[index];
        for (const char *at = file->text; (at = find_word(file, at, word)); at += strlen(word)) {
            count++;
        }
    }
    return count;
}

static const char *skip(const char *at, const char *end, const char *letters) {
    while (at < end && *at && strchr(letters, *at)) {
        at++;
    }
    return at;
}

bool source_words_give(const RulesSource *source, const char *word, lua_Integer number) {
    char digits[32];
    const size_t size = (size_t)snprintf(digits, sizeof digits, LUA_INTEGER_FMT, number);
    for (size_t index = 0; index < source->file_count; index++) {
        const SandboxFile *file = &source->files[index];
        const char *end = file->text + file->size;
        for (const char *at = file->text; (at = find_word(file, at, word));) {
            at = skip(at + strlen(word), end, " =(");
            if ((size_t)(end - at) >= size && memcmp(at, digits, size) == 0) {
                const char *after = skip(at + size, end, " ");
                const bool is_comment = end - after >= 2 && memcmp(after, "--", 2) == 0;
                if (is_comment || skip(after, end, "0123456789.+-*/%^") == after) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool comes_after(const SandboxFile *file, const char *at, const char *lead) {
    const size_t size = strlen(lead);
    return (size_t)(at - file->text) >= size && memcmp(at - size, lead, size) == 0;
}

static TableUse use_at(const SandboxFile *file, const char *start, const char *end) {
    static const char *const LIST_LEADS[] = {"#",     "ipairs(", "insert(", "remove(",
                                             "sort(", "concat(", "unpack("};
    const char *file_end = file->text + file->size;
    if (end < file_end && *end == '[') {
        const char *close = memchr(end, ']', (size_t)(file_end - end));
        return close && comes_after(file, close, "id") ? USE_BY_ID : USE_UNKNOWN;
    }
    if (end < file_end && *end == '.') {
        return USE_UNKNOWN;
    }
    while (start > file->text && (is_in_names(start[-1]) || start[-1] == '.')) {
        start--;
    }
    for (size_t lead = 0; lead < COUNT_OF(LIST_LEADS); lead++) {
        if (comes_after(file, start, LIST_LEADS[lead])) {
            return USE_AS_LIST;
        }
    }
    return USE_UNKNOWN;
}

TableUse source_words_table_use(const RulesSource *source, const char *name) {
    TableUse found = USE_UNKNOWN;
    for (size_t index = 0; index < source->file_count && found != USE_AS_LIST; index++) {
        const SandboxFile *file = &source->files[index];
        for (const char *at = file->text; found != USE_AS_LIST && (at = find_word(file, at, name));
             at += strlen(name)) {
            const TableUse use = use_at(file, at, at + strlen(name));
            found = use == USE_UNKNOWN ? found : use;
        }
    }
    return found;
}
