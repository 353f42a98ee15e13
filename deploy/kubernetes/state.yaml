# Round versions and uploads. The file system must have hard links, and flock that
# works between nodes, as NFSv4 and CephFS do.
#
# User 65532 must be able to write to it, or the pods stop with an error. Many
# ReadWriteMany volumes ignore fsGroup: then run `chown 65532:65532` on the exported
# folder, or set the owner in the storage class.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: truthscore-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 128Gi # the store's quota, and room for uploads in progress
