# Spreads the runner over four pods. Each runs its share of the cells, as pods of their own, and writes its report to
# /reports/<index> on the claim `crosslab-reports`. Then: crosslab merge /reports/*
apiVersion: batch/v1
kind: Job
metadata:
  name: crosslab
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A shard that finds a broken plugin exits 1. It is not run again, and does not stop the others.
  backoffLimitPerIndex: 0
  template:
    spec:
      serviceAccountName: crosslab
      restartPolicy: Never
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: runner
          image: registry.example.com/team/my-plugins:latest
          command: [sh, -c]
          args:
            - >-
              exec node_modules/.bin/crosslab run . --sandbox kubernetes --jobs 50
              --shard $((JOB_COMPLETION_INDEX + 1))/4 --out /reports/$JOB_COMPLETION_INDEX
          env:
            - { name: CROSSLAB_REGISTRY, value: registry.example.com/team }
            - { name: CROSSLAB_CACHE_DIR, value: /tmp/cache }
          resources:
            requests: { cpu: 500m, memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: reports, mountPath: /reports }
      volumes:
        - name: reports
          persistentVolumeClaim: { claimName: crosslab-reports }
