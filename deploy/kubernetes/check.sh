#!/usr/bin/env bash
# Holds the manifests to a real API server, which lives only as long as this script.
set -euo pipefail

HERE=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
API_URL=https://127.0.0.1:6443

usage() {
    cat <<'END'
Usage: deploy/kubernetes/check.sh CRDS [COMMAND...]

Starts etcd and kube-apiserver in a network namespace that has only loopback, so no cluster of yours
is touched. Checks that they accept every manifest and reject broken ones, and what the gateway may do.

  CRDS      a file of Agones' CustomResourceDefinitions, and nothing else
  COMMAND   runs afterwards in that namespace, with KUBECONFIG set and the manifests applied

Needs etcd, kube-apiserver, kubectl, kustomize, openssl, ip and unshare on the PATH, and either root
or user namespaces.
END
}

fail() {
    echo "check: $*" >&2
    exit 1
}

pass() {
    echo "ok   $*"
}

make_credentials() {
    openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$work/tls.key" -out "$work/ca.crt" 2>/dev/null
    openssl genrsa -out "$work/accounts.key" 2048 2>/dev/null
    local token
    token=$(openssl rand -hex 16)
    echo "$token,admin,admin,system:masters" >"$work/tokens.csv"
    export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/cache
    {
        kubectl config set-cluster check --server="$API_URL" --certificate-authority="$work/ca.crt"
        kubectl config set-credentials admin --token="$token"
        kubectl config set-context check --cluster=check --user=admin
        kubectl config use-context check
    } >/dev/null
}

start_api_server() {
    ip link set lo up
    etcd --data-dir "$work/etcd" --unsafe-no-fsync >"$work/etcd.log" 2>&1 &
    kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir="$work" \
        --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --endpoint-reconciler-type=none \
        --tls-cert-file="$work/ca.crt" --tls-private-key-file="$work/tls.key" \
        --token-auth-file="$work/tokens.csv" --authorization-mode=RBAC \
        --service-account-issuer="$API_URL" --service-account-key-file="$work/accounts.key" \
        --service-account-signing-key-file="$work/accounts.key" \
        --service-cluster-ip-range=10.96.0.0/24 >"$work/api.log" 2>&1 &
    local server=$! deadline=$((SECONDS + 180))
    until kubectl get --raw /readyz >/dev/null 2>&1; do
        if ((SECONDS > deadline)) || ! kill -0 "$server" 2>/dev/null; then
            tail -n 5 "$work/etcd.log" "$work/api.log" >&2
            fail "the API server did not start"
        fi
        sleep 1
    done
    kubectl apply --server-side -f "$crds" >/dev/null
    kubectl wait --for=condition=Established --timeout=120s crd/fleets.agones.dev \
        crd/gameservers.agones.dev crd/fleetautoscalers.autoscaling.agones.dev >/dev/null
    pass "$(kube-apiserver --version) runs, with the schemas of $(kubectl get crd fleets.agones.dev \
        -o 'jsonpath={.metadata.labels.chart}')"
}

# From a copy with made-up secrets, so that the real ones are neither needed nor read.
render() {
    mkdir -p "$work/manifests/secrets"
    cp "$HERE"/*.yml "$work/manifests"
    openssl rand -base64 32 >"$work/manifests/secrets/fleet-secret"
    openssl rand -hex 32 >"$work/manifests/secrets/admin-token"
    kustomize build "$work/manifests" >"$work/all.yml"
    namespace=$(awk '$1 == "namespace:" { print $2; exit }' "$work/all.yml")
    kubectl config set-context check --namespace="$namespace" >/dev/null
}

strictly() {
    kubectl "$@" --validate=strict --warnings-as-errors
}

check_accepted() {
    kubectl get namespace "$namespace" >/dev/null 2>&1 || kubectl create namespace "$namespace" >/dev/null
    kubectl create serviceaccount default >/dev/null # No controller is here to make it.
    kubectl label namespace "$namespace" pod-security.kubernetes.io/{enforce,warn}=restricted >/dev/null
    strictly apply -f "$work/all.yml" -o name | sed 's/^/ok   accepts /'
    strictly create -f "$HERE/load-job.yml" -o name | sed 's/^/ok   accepts /'

    # A Fleet's schema knows a Pod's fields, but not its rules, such as that a mount needs a volume.
    kubectl get fleet juggler -o 'jsonpath={.spec.template.spec.template.spec}' |
        sed 's/.*/{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "server"}, "spec": &}/' \
            >"$work/pod.json"
    strictly create --dry-run=server -f "$work/pod.json" >/dev/null
    pass "accepts the Fleet's template as a Pod"
}

# rejects WHAT FILE EDIT COMPLAINT: the server must refuse FILE after EDIT, and for that reason.
rejects() {
    local reply
    if reply=$(sed "$3" "$work/$2" | strictly apply --dry-run=server -f - 2>&1); then
        fail "the API server accepted $1"
    fi
    [[ $reply == *"$4"* ]] || fail "$1 was rejected, but not with '$4': $reply"
    pass "rejects $1"
}

check_rejected() {
    rejects "a misspelt field in the Fleet" all.yml 's/allocationOverflow:/allocationOverflo:/' \
        'unknown field "spec.allocationOverflo"'
    rejects "a wrong value in the Fleet" all.yml 's/portPolicy: .*/portPolicy: Random/' \
        'Unsupported value: "Random"'
    rejects "a misspelt field in the gateway" all.yml 's/readinessProbe:/readynessProbe:/' \
        'unknown field "spec.template.spec.containers[0].readynessProbe"'
    rejects "a mount with no volume" pod.json 's/"name":"data"/"name":"date"/' 'Not found: "date"'
}

# may yes|no VERB RESOURCE [FLAGS]
may() {
    local answer
    # It exits with 1 for "no".
    answer=$(kubectl auth can-i "${@:2}" --as="system:serviceaccount:$namespace:juggler-gateway" \
        2>/dev/null) || true
    [[ $answer == "$1" ]] || fail "may the gateway ${*:2}? Expected $1, and got '$answer'"
    pass "may the gateway ${*:2}? $1"
}

# kubectl finds a resource's group by discovery, so allocations need a definition to be asked about.
declare_allocations() {
    kubectl create -f - >/dev/null <<'END'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gameserverallocations.allocation.agones.dev}
spec:
  group: allocation.agones.dev
  names: {kind: GameServerAllocation, plural: gameserverallocations}
  scope: Namespaced
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
END
    kubectl wait --for=condition=Established --timeout=120s \
        crd/gameserverallocations.allocation.agones.dev >/dev/null
}

check_rights() {
    local allocations=gameserverallocations.allocation.agones.dev verb
    declare_allocations
    may yes create "$allocations"
    may yes list gameservers.agones.dev
    may no create "$allocations" --namespace=kube-system
    may no list gameservers.agones.dev --all-namespaces
    for verb in get watch create update patch delete; do
        may no "$verb" gameservers.agones.dev
    done
    may no patch fleets.agones.dev
    may no get secrets
    may no list secrets
    may no create pods
    may no create rolebindings
    kubectl delete "crd/$allocations" >/dev/null
}

case ${1:-} in
-h | --help) usage && exit ;;
"") usage >&2 && exit 2 ;;
esac
[[ -f $1 ]] || fail "$1 is not a file; give the one with Agones' CustomResourceDefinitions"
for program in etcd kube-apiserver kubectl kustomize openssl ip unshare; do
    command -v "$program" >/dev/null || fail "$program is not on the PATH; see docs/kubernetes.md"
done

# As process 1 of a namespace of its own, the script takes all that it started with it when it ends.
if [[ $$ != 1 || -z ${CHECK_FOLDER:-} ]]; then
    CHECK_FOLDER=$(mktemp -d)
    export CHECK_FOLDER
    trap 'rm -rf "$CHECK_FOLDER"' EXIT
    unshare --map-root-user --net --pid --mount-proc --kill-child "$BASH" "$0" "$@"
    exit
fi
trap 'exit 130' INT TERM # Process 1 ignores any signal that it has no handler for.

work=$CHECK_FOLDER
crds=$1
make_credentials
render
start_api_server
check_accepted
check_rejected
check_rights
"${@:2}"
