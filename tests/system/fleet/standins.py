#!/usr/bin/env python3
"""Runs the stand-ins for Agones on loopback, so that a fleet can be tried by hand.

Prints what to give each server and the gateway, then every request. SIGUSR1 labels the next
server as retiring.
"""
import argparse
import pathlib
import signal
import tempfile

from api_server import ApiServer
from cluster import Cluster
from sidecar import Sidecar


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ports", metavar="PORT", type=int, nargs="+", help="a server's UDP port")
    parser.add_argument("--capacity", type=int, default=4, help="matches a server; default 4")
    options = parser.parse_args()
    cluster = Cluster()
    with tempfile.TemporaryDirectory(prefix="juggler-fleet-") as folder:
        services = [ApiServer(cluster, pathlib.Path(folder))]
        print("gateway:", *services[0].flags())
        for number, port in enumerate(options.ports):
            server = cluster.add(f"juggler-set-{number}", {"game": port}, options.capacity)
            services.append(Sidecar(server))
            print(f"server on {port}: AGONES_SDK_HTTP_PORT={services[-1].port}", flush=True)
        signals = {signal.SIGUSR1, signal.SIGINT, signal.SIGTERM}
        signal.pthread_sigmask(signal.SIG_BLOCK, signals)
        for service in services:
            service.is_verbose = True
            service.start()
        waiting = list(cluster.servers)
        while signal.sigwait(signals) == signal.SIGUSR1:
            if waiting:
                waiting.pop(0).set_label("retiring", "true")


if __name__ == "__main__":
    main()
