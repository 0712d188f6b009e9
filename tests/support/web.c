#include "tests/support/web.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/testing.h"

int web_connect(uint16_t port) {
    const struct sockaddr_in place = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const struct timeval patience = {.tv_sec = PROCESS_PATIENCE_SECONDS};
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    assert_that(connection >= 0);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    assert_int_equal(connect(connection, (const struct sockaddr *)&place, sizeof place), 0);
    return connection;
}

void web_send(int connection, const char *text) {
    if (send(connection, text, strlen(text), MSG_NOSIGNAL) < 0) {
        assert_true(errno == EPIPE || errno == ECONNRESET);
    }
}

WebAnswer web_finish(int connection) {
    WebAnswer answer = {0};
    const size_t room = sizeof answer.text - 1;
    ssize_t got = 1;
    for (size_t size = 0; got > 0 && size < room; size += (size_t)got) {
        got = recv(connection, answer.text + size, room - size, 0);
    }
    assert_true(got >= 0 || errno == ECONNRESET);
    close(connection);
    answer.status = (int)strtol(answer.text + strlen("HTTP/1.1 "), NULL, 10);
    return answer;
}

WebAnswer web_ask(uint16_t port, const char *line, const char *headers, const char *body) {
    char request[8192];
    snprintf(request, sizeof request,
             "%s HTTP/1.1\r\n%s%sConnection: close\r\nContent-Length: %zu\r\n\r\n%s", line,
             strstr(headers, "Host:") ? "" : "Host: localhost\r\n", headers, strlen(body), body);
    const int connection = web_connect(port);
    web_send(connection, request);
    return web_finish(connection);
}
