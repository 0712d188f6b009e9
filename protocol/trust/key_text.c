#include "protocol/trust/key_text.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

KeyText key_text(const PublicKey *key) {
    KeyText out;
    sodium_bin2hex(out.text, sizeof out.text, key->bytes, sizeof key->bytes);
    return out;
}

KeyText key_text_short(const PublicKey *key) {
    const KeyText whole = key_text(key);
    const char *digits = whole.text;
    KeyText out;
    snprintf(out.text, sizeof out.text, "%.4s %.4s %.4s %.4s %.4s", digits, digits + 4, digits + 8,
             digits + 12, digits + 16);
    return out;
}

bool key_text_parse(const char *text, PublicKey *out) {
    const size_t digits = 2 * sizeof out->bytes;
    return strlen(text) == digits &&
           sodium_hex2bin(out->bytes, sizeof out->bytes, text, digits, NULL, NULL, NULL) == 0;
}
