// A plain HTTP client for a server that the test started on loopback. Any failure fails the test.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int status;       // Zero if the connection was closed with no answer.
    char text[65536]; // Headers and body, cut to fit.
} WebAnswer;

int web_connect(uint16_t port);
void web_send(int connection, const char *text); // The server may close it meanwhile.
WebAnswer web_finish(int connection);            // Reads until it is closed, and closes it.

// `line` is as "GET /". Each of `headers` ends with "\r\n".
WebAnswer web_ask(uint16_t port, const char *line, const char *headers, const char *body);
