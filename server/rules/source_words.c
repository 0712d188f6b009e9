#include "server/rules/source_words.h"

#include <string.h>

static bool is_in_names(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

size_t source_words_count(const RulesSource *source, const char *word) {
    const size_t size = strlen(word);
    size_t count = 0;
    for (size_t index = 0; index < source->file_count && size > 0; index++) {
        const char *start = source->files[index].text;
        const char *end = start + source->files[index].size;
        for (const char *at = start; (at = memmem(at, (size_t)(end - at), word, size));
             at += size) {
            count += (at == start || !is_in_names(at[-1])) &&
                     (at + size == end || !is_in_names(at[size]));
        }
    }
    return count;
}
