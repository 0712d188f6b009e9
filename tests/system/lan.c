#include "tests/system/lan.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/testing.h"

static bool write_setting(const char *path, const char *text) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const bool written = write(file, text, strlen(text)) > 0;
    close(file);
    return written;
}

// Anyone may be root of a user namespace, unless the system forbids those.
static bool become_root(void) {
    char user[32], group[32];
    snprintf(user, sizeof user, "0 %u 1", getuid());
    snprintf(group, sizeof group, "0 %u 1", getgid());
    return unshare(CLONE_NEWUSER) == 0 && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

bool lan_isolate(void) {
    if (unshare(CLONE_NEWNET) == 0 || (become_root() && unshare(CLONE_NEWNET) == 0)) {
        return true;
    }
    fprintf(stderr, "SKIPPED: the LAN is untested, since no network namespace can be made: %s\n",
            strerror(errno));
    return false;
}

static void run(const char *script) {
    Process *shell = PROCESS_START("PATH=/usr/sbin:/usr/bin:/sbin:/bin", "/bin/sh", "-ec", script);
    if (process_wait(shell) != 0) {
        fail_msg("%s: %s", script, process_errors(shell));
    }
    process_destroy(shell);
}

Machine lan_add_machine(void) {
    assert_that(unshare(CLONE_NEWNET) == 0);
    const Machine machine = {open("/proc/self/ns/net", O_RDONLY)}; // `ip` inherits it.
    assert_that(machine.handle >= 0);
    run("ip link set lo up");
    return machine;
}

Machine lan_add_switch(void) {
    const Machine machine = lan_add_machine();
    run("ip link add switch up type bridge forward_delay 0");
    return machine;
}

void lan_plug(Machine machine, Machine into, const char *name, const char *address,
              int path_bytes) {
    char script[512];
    lan_enter(into);
    snprintf(script, sizeof script,
             "ip link add port%d mtu %d type veth peer name %s mtu 1500 netns /proc/self/fd/%d;"
             "ip link set port%d master switch up",
             machine.handle, path_bytes, name, machine.handle, machine.handle);
    run(script);
    lan_enter(machine);
    snprintf(script, sizeof script,
             "ip address add %s dev %s; ip link set %s up;"
             "until ip link show %s | grep -q 'state UP'; do sleep 0.02; done",
             address, name, name, name);
    run(script);
    lan_enter(into);
    snprintf(script, sizeof script,
             "until bridge link show dev port%d | grep -q forwarding; do sleep 0.02; done",
             machine.handle);
    run(script);
}

void lan_enter(Machine machine) {
    assert_that(setns(machine.handle, CLONE_NEWNET) == 0);
}
