# The one address that players type.
apiVersion: v1
kind: Service
metadata:
  name: juggler
spec:
  type: LoadBalancer
  # Keeps the players' own addresses, by which the gateway limits them.
  externalTrafficPolicy: Local
  # A player who comes back finds the replica that remembers their match.
  sessionAffinity: ClientIP
  selector:
    app.kubernetes.io/name: juggler-gateway
  ports:
    - name: game
      port: 7460
      targetPort: game
      protocol: UDP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: juggler-gateway
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/name: juggler-gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/name: juggler-gateway
    spec:
      serviceAccountName: juggler-gateway
      # The Service named juggler would otherwise set JUGGLER_PORT to a URL.
      enableServiceLinks: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: juggler-gateway
      securityContext:
        runAsNonRoot: true
        fsGroup: 7460
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: gateway
          image: localhost/juggler
          imagePullPolicy: IfNotPresent
          args:
            - gateway
            - arena # The same games as in fleet.yml.
            - --fleet=juggler
            - --fleet-secret-file=/etc/juggler/fleet-secret
            - --token-file=/etc/juggler/admin-token
            - --http=0.0.0.0:7480
            - --drain-seconds=15 # A load balancer is slow to notice that a Pod is stopping.
            - --log-format=json
          ports:
            - name: game
              containerPort: 7460
              protocol: UDP
            - name: http
              containerPort: 7480
          livenessProbe:
            httpGet:
              path: /healthz
              port: http
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 2
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            requests:
              cpu: 100m
              memory: 64Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: secrets
              mountPath: /etc/juggler
              readOnly: true
      volumes:
        - name: secrets
          secret:
            secretName: juggler
            defaultMode: 0440
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: juggler-gateway
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: juggler-gateway
