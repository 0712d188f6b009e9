# A fleet of servers behind one address. docs/kubernetes.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# Agones must have been installed for this namespace: see its gameservers.namespaces.
namespace: default

images:
  - name: localhost/juggler
    newName: localhost/juggler # Where your nodes can pull it from.
    newTag: latest # A new tag starts a rolling update.

resources:
  - fleet.yml
  - autoscaler.yml
  - gateway.yml
  - gateway-rights.yml

secretGenerator:
  - name: juggler
    files:
      - secrets/fleet-secret
      - secrets/admin-token
    options:
      # A name that followed the contents would replace every server when only the token changed.
      disableNameSuffixHash: true
