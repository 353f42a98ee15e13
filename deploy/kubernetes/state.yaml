# Round versions and uploads. The file system must have hard links, and flock that
# works between nodes, as NFSv4 and CephFS do.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: truthscore-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 128Gi # the store's quota, and room for uploads in progress
