#include "client/load/outlet.h"

#include <sys/socket.h>
#ifdef __linux__
#include <asm/socket.h>
#include <linux/sock_diag.h>
#endif

// Zero where the system does not tell.
static uint32_t count_overflows(const Link *link) {
#ifdef __linux__
    uint32_t figures[SK_MEMINFO_VARS] = {0};
    socklen_t size = sizeof figures;
    if (getsockopt(link_socket(link), SOL_SOCKET, SO_MEMINFO, figures, &size) == 0) {
        return figures[SK_MEMINFO_DROPS];
    }
#endif
    (void)link;
    return 0;
}

void outlet_account(Outlet *outlet, Tally *tally) {
    if (!outlet->link) {
        return;
    }
    const LinkCounters now = link_counters(outlet->link), *before = &outlet->counted;
    const uint32_t overflows = count_overflows(outlet->link);
    tally->sums[SUM_BYTES_DOWN] += (double)(now.bytes_in - before->bytes_in);
    tally->sums[SUM_BYTES_UP] += (double)(now.bytes_out - before->bytes_out);
    tally->sums[SUM_DATAGRAMS_DOWN] += (double)(now.datagrams_in - before->datagrams_in);
    tally->sums[SUM_DATAGRAMS_UP] += (double)(now.datagrams_out - before->datagrams_out);
    tally->sums[SUM_OVERFLOWS] += overflows - outlet->overflows;
    outlet->counted = now;
    outlet->overflows = overflows;
}
