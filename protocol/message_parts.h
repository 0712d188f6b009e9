// What the codecs of control messages share.
#pragma once

#include "protocol/clean_text.h"
#include "protocol/message.h"

enum { MESSAGE_VIEW_POINTS_MAX = 1 << 16 };

// `kind` is a MessageKind, or one of those that inspect.h and notice.h add.
Writer message_begin(uint8_t buffer[MESSAGE_BYTES_MAX], uint32_t kind, size_t value_count);
void message_send(Transport *transport, PeerId peer, const Writer *writer);
void message_write_credentials(Writer *writer, const Credentials *credentials);

void message_expect(Reader *reader, bool condition);
uint32_t message_read_between(Reader *reader, uint32_t lowest, uint32_t highest);
uint32_t message_read_bytes(Reader *reader, uint8_t *out, size_t capacity); // Gives how many.
void message_read_credentials(Reader *reader, Credentials *out);
