// Ed25519 keys on disk, in the PEM forms of RFC 8410, which OpenSSL and JWT libraries share. A file
// appears whole or not at all, a secret one is for its owner alone, and none is ever replaced.
#pragma once

#include "protocol/transport.h"
#include "shared/base/error.h"

// STATUS_NOT_FOUND if there is no such file.
MUST_USE Status key_file_read(const char *path, KeyPair *out, Error *error);

// Reads a public key's file, which may also be its 64 digits, or takes the public half of a secret
// one's.
MUST_USE Status key_file_read_public(const char *path, PublicKey *out, Error *error);

// Reads the file, having made it and its folders if it was not there. Programs that race to make it
// all get the same key. A damaged file is an error, and is left alone.
MUST_USE Status key_file_read_or_create(const char *path, KeyPair *out, Error *error);

// Does nothing if the file already holds this key.
MUST_USE Status key_file_write_public(const char *path, const PublicKey *key, Error *error);
