#include "server/program/invitation.h"

#include <string.h>

#include "protocol/discovery/interfaces.h"
#include "protocol/trust/key_text.h"

static void log_command(const char *where, Address address, const Log *log) {
    AddressText typed = address_text(address);
    if (address.port == DEFAULT_PORT) {
        typed.text[strcspn(typed.text, ":")] = '\0';
    }
    log_write(log, LOG_INFO, "to play from %s: juggler join %s", where, typed.text);
}

void invitation_log(Address listening, const PublicKey *key, const Log *log) {
    log_write(log, LOG_INFO, "this server's key is %s", key_text(key).text);
    if (listening.host != ADDRESS_ANY) {
        log_command(address_is_loopback(listening) ? "this machine" : "the network", listening,
                    log);
        return;
    }
    NetworkInterfaces interfaces;
    interfaces_list(&interfaces);
    for (uint32_t i = 0; i < interfaces.count; i++) {
        char where[sizeof interfaces.items[i].name + 32];
        snprintf(where, sizeof where, "the network on %s", interfaces.items[i].name);
        log_command(where, (Address){interfaces.items[i].host, listening.port}, log);
    }
    log_command("this machine", (Address){ADDRESS_LOOPBACK, listening.port}, log);
}
