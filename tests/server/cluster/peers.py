"""The other ends for kube_test.c, on loopback: a fleet's API server, and an awkward web server."""
import pathlib
import signal
import sys
import threading

from api_server import ApiServer, make_tls
from cluster import Cluster
from web import Service


class Awkward(Service):
    def answer(self, request):
        if request.path == "/echo":
            return 200, [request.command, request.headers["Authorization"], request.body.decode()]
        if request.path == "/stream":
            request.begin_stream()
            for part in (b"on", b"e\r\n\ntwo\nthr", b"ee", b""):
                request.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
        elif request.path == "/moved":
            request.wfile.write(b"HTTP/1.1 302 Found\r\nLocation: /echo\r\n"
                                b"Content-Length: 0\r\n\r\n")
        elif request.path == "/silent":
            threading.Event().wait()
        else:
            return 404, "nothing"
        return None


def main():
    folder = pathlib.Path(sys.argv[1])
    cluster = Cluster()
    for port, name in enumerate(["a", "b", "c", "by-agones", "by-itself"], 7001):
        server = cluster.add(f"set-{name}", {"other": 1, "game": port}, 2)
        server.labels["agones.dev/sdk-name"] = server.name
        server.state = "Ready"
    _, _, starting, by_agones, by_itself = cluster.servers
    starting.state = "Scheduled"
    by_agones.labels["retiring"] = "true"
    by_itself.labels["agones.dev/sdk-retiring"] = "true"
    by_itself.state, by_itself.values = "Allocated", ["arena/9"]
    by_itself.annotations["agones.dev/sdk-seats"] = '[1,[["arena",9,3,8,1,0]]]'
    make_tls(folder / "other-ca.crt", folder / "other.key")
    api = ApiServer(cluster, folder).start()
    print(f"ports {api.port} {Awkward().start().port}", flush=True)
    signal.pause()


if __name__ == "__main__":
    main()
