# Four load testers at once, through the gateway. The Job fails if any of them does.
# Set the image, then: kubectl create -f deploy/kubernetes/load-job.yml
apiVersion: batch/v1
kind: Job
metadata:
  generateName: juggler-load-
  labels:
    app.kubernetes.io/name: juggler-load
spec:
  parallelism: 4
  completions: 4
  backoffLimit: 0 # A second try would hide a failure.
  activeDeadlineSeconds: 900
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      labels:
        app.kubernetes.io/name: juggler-load
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # A Service named juggler would otherwise set JUGGLER_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: load
          image: localhost/juggler
          imagePullPolicy: IfNotPresent
          command: [juggler-load]
          args: ["juggler:7460", --game=arena, --matches=5, --players=8, --seconds=60, --json]
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            # No CPU limit: a throttled tester would report its own pauses as the server's.
            requests:
              cpu: 500m
              memory: 256Mi
            limits:
              memory: 1Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
