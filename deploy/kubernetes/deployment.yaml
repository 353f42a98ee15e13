apiVersion: apps/v1
kind: Deployment
metadata:
  name: truthscore
spec:
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would be named TRUTHSCORE_*, like settings
      terminationGracePeriodSeconds: 75 # longer than the drain
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: truthscore
          image: truthscore
          args:
            - serve
            - --shared-state
            - --listen=:50051
            - --metrics-listen=:9464
            - --tls-cert=/secrets/tls.crt
            - --tls-key=/secrets/tls.key
            - --token-file=/secrets/token
          envFrom:
            - configMapRef:
                name: truthscore
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9464
          # Kubernetes's own gRPC probe speaks no TLS. /healthz needs neither a token nor a
          # client certificate.
          readinessProbe:
            httpGet: {scheme: HTTPS, port: metrics, path: /healthz}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {scheme: HTTPS, port: metrics, path: /healthz}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 13Gi} # two jobs of 4 GiB, the spare one, and the server
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: tmp, mountPath: /tmp}
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: state
          persistentVolumeClaim:
            claimName: truthscore-state
        - name: tmp
          emptyDir:
            sizeLimit: 4Gi # output files wait here for their callers
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              - secret: {name: truthscore-tls}
              - secret: {name: truthscore-token}
