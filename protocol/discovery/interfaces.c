#include "protocol/discovery/interfaces.h"

#include <stdio.h>
#include <uv.h>

void interfaces_list(NetworkInterfaces *out) {
    out->count = 0;
    uv_interface_address_t *found;
    int count;
    if (uv_interface_addresses(&found, &count) != 0) {
        return;
    }
    for (int i = 0; i < count && out->count < INTERFACES_MAX; i++) {
        if (found[i].is_internal || found[i].address.address4.sin_family != AF_INET) {
            continue;
        }
        NetworkInterface *item = &out->items[out->count++];
        const uint32_t host_bits = ~ntohl(found[i].netmask.netmask4.sin_addr.s_addr);
        snprintf(item->name, sizeof item->name, "%s", found[i].name);
        item->host = ntohl(found[i].address.address4.sin_addr.s_addr);
        item->broadcast = host_bits > 1 ? item->host | host_bits : 0;
    }
    uv_free_interface_addresses(found, count);
}
