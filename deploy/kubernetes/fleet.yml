# The servers. There is no `replicas`, so that applying this again does not undo the autoscaler's work.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: juggler
spec:
  scheduling: Packed
  strategy:
    type: RollingUpdate
  # Agones never stops a server that has matches. It labels it, and the server hands them over.
  allocationOverflow:
    labels:
      retiring: "true"
  template:
    metadata:
      labels:
        retiring: "false"
    spec:
      # Host ports are dealt at random, so a Pod has one port, and therefore one worker.
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7460
          protocol: UDP
      # Agones makes the liveness probe from this. The server reports only while its ticks advance.
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      eviction:
        safe: Always # SIGTERM moves the matches.
      lists:
        matches:
          capacity: 80 # With the resources below: docs/kubernetes.md#sizing
      template:
        metadata:
          labels:
            app.kubernetes.io/name: juggler-server
        spec:
          # The Service named juggler would otherwise set JUGGLER_PORT to a URL.
          enableServiceLinks: false
          # Longer than --drain-seconds, which leaves time for a new node to start.
          terminationGracePeriodSeconds: 330
          securityContext:
            fsGroup: 7460
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: server
              image: localhost/juggler
              imagePullPolicy: IfNotPresent
              args:
                - serve
                - arena # The same games as in gateway.yml.
                - --gateway=juggler:7460
                - --fleet-secret-file=/etc/juggler/fleet-secret
                - --token-file=/etc/juggler/admin-token
                - --http=0.0.0.0:7480
                - --data=/data
                - --checkpoint-seconds=0 # /data goes with the Pod, so nothing would read them.
                - --drain-seconds=300
                - --log-format=json
              ports:
                - name: http
                  containerPort: 7480
              terminationMessagePolicy: FallbackToLogsOnError
              resources:
                # No CPU limit: throttling would stall every match at once.
                requests:
                  cpu: 600m
                  memory: 96Mi
                limits:
                  memory: 512Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: secrets
                  mountPath: /etc/juggler
                  readOnly: true
                - name: data
                  mountPath: /data
          volumes:
            - name: secrets
              secret:
                secretName: juggler
                defaultMode: 0440
            - name: data
              emptyDir: {}
