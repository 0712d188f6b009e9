# Keeps a fifth of the servers empty, for new matches and for those of a server that retires.
# A List policy would count a retiring server's free slots, which nobody may use, as room. An update
# could then find no new server to move to, and none would be started.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: juggler
spec:
  fleetName: juggler
  policy:
    type: Buffer
    buffer:
      bufferSize: 20%
      minReplicas: 2
      maxReplicas: 20
  sync:
    type: FixedInterval
    fixedInterval:
      seconds: 5
