"""Stands in for the Kubernetes API server with Agones: it allocates and lists, over TLS.

The selection follows the recorded watch. No reply to an allocation was recorded, so its shape
follows Agones' published types.
"""
import datetime
import ipaddress
import json
import re
import ssl
import urllib.parse

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cluster import ADDRESS, meets
from web import Service

SPEC_KEYS = {"selectors", "priorities", "scheduling", "metadata", "lists"}
SELECTOR_KEYS = {"matchLabels", "matchExpressions", "gameServerState", "lists"}


def make_tls(certificate_path, key_path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "kubernetes")])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(ADDRESS))])
    certificate = (x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
                   .add_extension(names, False).sign(key, hashes.SHA256()))
    certificate_path.write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    key_path.write_bytes(key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8,
        serialization.NoEncryption()))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_path, key_path)
    return context


def refuse(code, reason, message):
    return code, {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
                  "message": message, "reason": reason, "code": code}


def find_mistake(allocation):
    """Stricter than Agones, which ignores a misspelt key and so selects the wrong server."""
    if (allocation.get("apiVersion"), allocation.get("kind")) != (
            "allocation.agones.dev/v1", "GameServerAllocation"):
        return "not a GameServerAllocation"
    spec = allocation.get("spec", {})
    if not spec.get("selectors"):
        return "no selectors"
    unknown = spec.keys() - SPEC_KEYS
    for action in spec.get("lists", {}).values():
        unknown |= action.keys() - {"addValues", "deleteValues"}
    for selector in spec["selectors"]:
        unknown |= selector.keys() - SELECTOR_KEYS
        for wanted in selector.get("lists", {}).values():
            unknown |= wanted.keys() - {"containsValue", "minAvailable", "maxAvailable"}
        if selector.get("gameServerState", "Ready") not in ("Ready", "Allocated"):
            return "GameServerState value can only be Allocated or Ready"
    return f"unknown fields {sorted(unknown)}" if unknown else None


def read_label_selector(text):
    for term in filter(None, text.split(",")):
        absent, key, sign, value = re.fullmatch(r"(!?)([^!=]+)(?:(!=|==?)(.*))?", term).groups()
        operators = {None: "DoesNotExist" if absent else "Exists", "!=": "NotIn"}
        yield {"key": key, "operator": operators.get(sign, "In"), "values": [value]}


class ApiServer(Service):
    def __init__(self, cluster, folder, port=0):
        self.ca_file, self.token_file = folder / "api-ca.crt", folder / "api-token"
        super().__init__(port, make_tls(self.ca_file, folder / "api.key"))
        self.cluster = cluster
        self.url = f"https://{ADDRESS}:{self.port}"
        self.page_size = 2  # A server may give fewer than were asked for.
        self.contentions = 0  # So many of the next allocations lose a race.
        self.allocations = []  # (spec, the GameServer or None)
        self.listings = 0
        self.set_token("the-first-token")

    def set_token(self, token):
        draft = self.token_file.with_suffix(".new")
        draft.write_text(token)
        draft.replace(self.token_file)
        self.token = token

    def flags(self):
        return [f"--api-url={self.url}", f"--api-token-file={self.token_file}",
                f"--api-ca-file={self.ca_file}", f"--fleet={self.cluster.fleet}",
                f"--namespace={self.cluster.namespace}"]

    def failure(self):
        return refuse(503, "ServiceUnavailable", "the server is unable to handle the request")

    def answer(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.token}":
            return refuse(401, "Unauthorized", "Unauthorized")
        url = urllib.parse.urlsplit(request.path)
        scope = f"v1/namespaces/{self.cluster.namespace}"
        route = request.command, url.path
        with self.cluster.changed:
            if route == ("POST", f"/apis/allocation.agones.dev/{scope}/gameserverallocations"):
                return self.allocate(request)
            if route == ("GET", f"/apis/agones.dev/{scope}/gameservers"):
                return self.list(dict(urllib.parse.parse_qsl(url.query)))
        return refuse(403, "Forbidden", f"the gateway cannot {request.command} {url.path}")

    def allocate(self, request):
        if request.headers.get_content_type() != "application/json":
            return refuse(415, "UnsupportedMediaType", "the body is in an unknown format")
        allocation = json.loads(request.body)
        if mistake := find_mistake(allocation):
            return refuse(422, "Invalid", f"GameServerAllocation is invalid: {mistake}")
        status = {"state": "UnAllocated", "gameServerName": "", "source": ""}
        if self.contentions > 0:
            self.contentions -= 1
            return 201, {**allocation, "status": {**status, "state": "Contention"}}
        server = self.cluster.allocate(allocation["spec"])
        self.allocations.append((allocation["spec"], server))
        if server:
            status = {**server.for_api()["status"], "gameServerName": server.name,
                      "source": "local", "metadata": {"labels": dict(server.labels),
                                                      "annotations": dict(server.annotations)}}
        return 201, {**allocation, "status": status}

    def list(self, query):
        wanted = list(read_label_selector(query.get("labelSelector", "")))
        servers = sorted((server for server in self.cluster.servers
                          if server.name > query.get("continue", "") and
                          all(meets(server.labels, each) for each in wanted)),
                         key=lambda server: server.name)
        size = min(int(query["limit"]), self.page_size) if "limit" in query else len(servers)
        has_more = len(servers) > size
        self.listings += not has_more
        return 200, {"apiVersion": "agones.dev/v1", "kind": "GameServerList",
                     "metadata": {"continue": servers[size - 1].name if has_more else "",
                                  "resourceVersion": "1"},
                     "items": [server.for_api() for server in servers[:size]]}
