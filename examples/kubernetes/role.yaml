# All that crosslab needs in the namespace where its cells run:
#   kubectl apply --namespace crosslab -f role.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: crosslab
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: crosslab
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, list, watch, delete]
  # A WebSocket starts as a GET. From Kubernetes 1.35 on it needs `create` as well.
  - apiGroups: [""]
    resources: [pods/exec]
    verbs: [get, create]
  # It lists them because any other policy could undo the one that it creates.
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [create, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: crosslab
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: crosslab }
subjects:
  - { kind: ServiceAccount, name: crosslab }
