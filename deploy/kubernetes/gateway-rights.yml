# All that the gateway may do. The servers need no rights beyond those of Agones' sidecar.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: juggler-gateway
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: juggler-gateway
rules:
  # To reserve a place for a match, and to find one by its code.
  - apiGroups: [allocation.agones.dev]
    resources: [gameserverallocations]
    verbs: [create]
  # To learn which matches have free seats.
  - apiGroups: [agones.dev]
    resources: [gameservers]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: juggler-gateway
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: juggler-gateway
subjects:
  - kind: ServiceAccount
    name: juggler-gateway
