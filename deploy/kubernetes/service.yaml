# Headless, so that the name resolves to every ready pod and clients give each
# a turn. A cluster IP would pin all of a client's calls to one pod.
apiVersion: v1
kind: Service
metadata:
  name: truthscore
spec:
  clusterIP: None
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: metrics, port: 9464, targetPort: metrics}
